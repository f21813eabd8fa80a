// kiln build, in memory: what it takes for a source, what it converts, and what it says.
#include <string.h>

#include "converters/base/path.h"
#include "formats/tim.h"
#include "formats/tmd.h"
#include "tests/build/rig.h"

static KilnTmdPrimitive first_polygon(const char *path) {
    KilnTmd tmd;
    KilnTmdPrimitive polygon;
    assert_int_equal(kiln_tmd_open(disk_read(path), &tmd), KILN_OK);
    KilnTmdObject object = kiln_tmd_object(&tmd, 0);
    assert_int_equal(kiln_tmd_next(&object, &polygon), KILN_OK);
    return polygon;
}

static void moving_a_texture_patches_its_models_and_converts_nothing(void **state) {
    rig_start(*state, true);
    put_picture("art/wood.png", 16, 1);
    put_square("art/crate.obj", "wood.png");
    assert_string_equal(build().converted, "art/crate.obj art/wood.png ");
    put_text(
        "art/kiln.json",
        "{\"rules\": [{\"match\": \"wood.png\", \"at\": [706, 259], \"clut-at\": [32, 500]}]}");
    const Outcome moved = build();
    assert_string_equal(moved.converted, "");
    assert_string_equal(moved.written, "main.kar assets.h crate.tmd wood.tim ");
    const KilnTmdPrimitive polygon = first_polygon("out/crate.tmd");
    assert_int_equal(polygon.page, 0x1B);
    assert_int_equal(polygon.clut, 500 << 6 | 2);
    assert_int_equal(polygon.uvs[3], 3 << 8 | 8);
}

static void new_pixels_and_a_new_depth_convert_no_model(void **state) {
    rig_start(*state, true);
    put_picture("art/wood.png", 16, 1);
    put_square("art/crate.obj", "wood.png");
    build();
    put_picture("art/wood.png", 16, 2);
    put_text("art/kiln.json", "{\"rules\": [{\"match\": \"wood.png\", \"bpp\": 16}]}");
    assert_string_equal(build().converted, "art/wood.png ");
    assert_int_equal(kiln_tmd_page_depth(first_polygon("out/crate.tmd").page), KILN_TIM_16BPP);
    assert_int_equal(first_polygon("out/crate.tmd").clut, 0);
    disk_remove("art/wood.png");
    build_refuses("art/crate.");
}

static void a_link_to_a_file_is_a_source_of_its_own(void **state) {
    rig_start(*state, true);
    put_picture("art/models/wood.png", 16, 1);
    put_picture("outside/moss.png", 16, 2);
    put_square("art/models/crate.obj", "wood.png");
    put_square("art/rock.obj", "../outside/moss.png");
    disk_link("art/a.png", "art/models/wood.png");
    disk_link("art/b.png", "outside/moss.png");
    build();
    assert_string_equal(listing("out"), "a.tim assets.h b.tim main.kar models models/crate.tmd "
                                        "models/wood.tim rock.moss.tim rock.tmd ");
}

static void each_link_to_a_folder_is_read_as_a_copy_would_be(void **state) {
    rig_start(*state, true);
    put_square("common/sign.obj", "../face.png");
    put_picture("face.png", 8, 0);
    put_picture("art/one/face.png", 16, 1);
    put_picture("art/two/face.png", 16, 2);
    disk_link("art/one/common", "common");
    disk_link("art/two/common", "common");
    disk_link("common/loop", "art");
    disk_link("common/itself", "common");
    build();
    assert_string_equal(listing("out"),
                        "assets.h main.kar one one/common one/common/sign.tmd one/face.tim "
                        "two two/common two/common/sign.tmd two/face.tim ");
}

static void several_folders_are_one_tree_under_the_first_manifest(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", "{\"rules\": [{\"match\": \"**/*.dat\", \"copy\": true}],"
                              " \"scenes\": {\"cave\": \"cave/**\"}}");
    put_picture("art/cave/a.png", 8, 1);
    put_text("art/made/cave/map.dat", "walls");
    put_text("art/README", "one");
    put_text("art/made/README", "two");
    assert_true(build_into("art art/made", "out").succeeded);
    assert_string_equal(listing("out"), "assets.h cave cave.kar cave/a.tim cave/map.dat ");
    put_picture("art/made/cave/a.png", 8, 2);
    assert_string_equal(build_into("art art/made", "out").messages,
                        "art/made/cave/a.png: has the same name as art/cave/a.png; rename one ");
}

static void a_name_that_moves_to_another_folder_is_converted_again(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", "{\"rules\": [{\"match\": \"*.dat\", \"copy\": true}]}");
    put_text("english/text.dat", "yes");
    put_text("french/text.dat", "oui");
    assert_true(build_into("art english", "out").succeeded);
    assert_true(build_into("art french", "out").succeeded);
    assert_string_equal(text_at("out/text.dat"), "oui");
}

static void a_folder_that_was_built_into_is_no_source_even_with_no_cache(void **state) {
    rig_start(*state, true);
    put_text("art/kiln.json", "{\"rules\": [{\"match\": \"**\", \"copy\": true}]}");
    put_text("art/a.dat", "a");
    assert_true(build_into("art", "art/first").succeeded);
    disk_remove("art/first/.kiln");
    build();
    assert_string_equal(listing("out"), "a.dat assets.h main.kar ");
}

static void a_file_that_many_steps_read_is_hashed_once(void **state) {
    enum { MODELS = 6, COMMENT_BYTES = 300000 };
    Arena *arena = ((Job *)*state)->arena;
    rig_start(*state, true);
    const char *text = text_format(arena, "newmtl a\nKd 1 0 0\n#%*s\n", COMMENT_BYTES, "");
    const char *model = "mtllib big.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 3\n";
    put_text("art/big.mtl", text);
    for (unsigned i = 0; i < MODELS; i++)
        put_text(text_format(arena, "art/%u.obj", i), model);
    build();
    assert_int_equal(disk_bytes_read("art/big.mtl") / strlen(text), MODELS + 1);
    put_text("art/big.mtl", text);
    assert_string_equal(build().converted, "");
    assert_int_equal(disk_bytes_read("art/big.mtl") / strlen(text), MODELS + 2);
    put_text("art/0.obj", text_format(arena, "%s# edited\n", model));
    assert_string_equal(build().converted, "art/0.obj ");
    assert_int_equal(disk_bytes_read("art/big.mtl") / strlen(text), MODELS + 3);
}

static void a_warning_is_given_once_in_every_build(void **state) {
    rig_start(*state, true);
    static const char loud[] = "RIFF\x2C\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xAC\0\0\x88\x58\1\0"
                               "\2\0\x10\0data\x08\0\0\0~~~~~~~~";
    disk_write("art/loud.wav", (KilnBytes){(const uint8_t *)loud, sizeof loud - 1});
    put_text("art/a.json", "{\"instruments\": [{\"sound\": \"loud.wav\", \"gain\": 20}]}");
    put_text("art/b.json", text_at("art/a.json"));
    for (int round = 0; round < 2; round++) {
        const Outcome outcome = build();
        assert_string_equal(outcome.converted, round ? "" : "art/a.json art/b.json ");
        assert_int_equal(count_in(outcome.messages, "art/loud.wav: its peak"), 1);
    }
}

static void art_that_cannot_be_read_is_named_unless_it_was_exported_or_skipped(void **state) {
    rig_start(*state, true);
    put_picture("art/hero.png", 8, 1);
    put_text("art/kiln.json", "{\"rules\": [{\"match\": \"old.*\", \"skip\": true}]}");
    const Texts names = text_words(((Job *)*state)->arena,
                                   "art/hero.xcf art/hero2.XCF art/old.blend art/notes.txt");
    for (size_t i = 0; i < names.count; i++)
        put_text(names.items[i], "?");
    assert_string_equal(build().messages,
                        "art/hero2.XCF: is a picture in a format that Kiln cannot read; export it "
                        "as PNG, or give it a rule with \"skip\" ");
}

static void json_is_told_apart_by_its_structure(void **state) {
    rig_start(*state, true);
    put_text("art/shop.json", "{\"shop\": [\"potions\", \"instruments\"], \"sound\": 1}");
    put_text("art/band.json", "{\"instruments\": [{\"name\": \"lute\", \"price\": 3}]}");
    put_text("art/film.json", "{\"frames\": 24, \"box\": {\"frame\": {\"w\": 1}}}");
    put_text("art/notes.json", "// instruments");
    assert_string_equal(build().messages, "");
    put_text("art/band.json", "{\"instruments\": [{\"sound\": \"lute.wav\"}]}");
    build_refuses("lute.wav");
    put_text("art/band.json", "{\"instruments\": [{\"sound\": \"lute.wav\"},]}");
    build_refuses("art/band.json: the JSON goes wrong");
}

static void a_git_lfs_pointer_is_named_as_one(void **state) {
    Arena *arena = ((Job *)*state)->arena;
    const Texts extensions = text_words(arena, "png wav obj glb mid json tmx dat");
    for (size_t i = 0; i < extensions.count; i++) {
        rig_start(*state, true);
        put_text("art/kiln.json", "{\"rules\": [{\"match\": \"a.dat\", \"copy\": true}]}");
        put_text(path_with_extension(arena, "art/a", extensions.items[i]),
                 text_format(arena,
                             "version https://git-lfs.github.com/spec/v1\noid sha256:%064d\n"
                             "size 5\n",
                             0));
        build_refuses("is a Git LFS pointer");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(moving_a_texture_patches_its_models_and_converts_nothing),
        JOB_TEST(new_pixels_and_a_new_depth_convert_no_model),
        JOB_TEST(a_link_to_a_file_is_a_source_of_its_own),
        JOB_TEST(each_link_to_a_folder_is_read_as_a_copy_would_be),
        JOB_TEST(several_folders_are_one_tree_under_the_first_manifest),
        JOB_TEST(a_name_that_moves_to_another_folder_is_converted_again),
        JOB_TEST(a_folder_that_was_built_into_is_no_source_even_with_no_cache),
        JOB_TEST(a_file_that_many_steps_read_is_hashed_once),
        JOB_TEST(a_warning_is_given_once_in_every_build),
        JOB_TEST(art_that_cannot_be_read_is_named_unless_it_was_exported_or_skipped),
        JOB_TEST(json_is_told_apart_by_its_structure),
        JOB_TEST(a_git_lfs_pointer_is_named_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
