#include "converters/base/xml.h"
#include "converters/ps1/disc/loose_xml.h"
#include "tests/support/unit.h"

static bool read_text(Job *job, const char *text, const xmlNode **root) {
    memory_job_add(job, "a.xml", text_bytes(text));
    return xml_read(job, "a.xml", root);
}

static void a_stray_closing_tag_after_a_project_is_passed_over(void **state) {
    const xmlNode *root;
    assert_false(read_text(*state, "<a>\n<B m='/>' n=' 0x10 '></B></a>\n</a>\n", &root));
    assert_true(loose_xml_read(*state, "a.xml", &root));
    int64_t number = 0;
    assert_true(xml_is(xml_first(root), "b"));
    assert_int_equal(xml_line(xml_first(root)), 2);
    assert_true(xml_integer(*state, "a.xml", xml_first(root), "n", 0, 99, &number));
    assert_int_equal(number, 16);
}

static void a_second_root_is_never_dropped(void **state) {
    const xmlNode *first;
    assert_false(read_text(*state, "<a/>\n<!-- two -->\n<b x='1'><c/></b><d/>", &first));
    assert_true(loose_xml_read(*state, "a.xml", &first));
    assert_string_equal(xml_attribute(xml_next(first), "x"), "1");
    assert_int_equal(xml_line(xml_next(first)), 3);
    assert_true(xml_is(xml_next(xml_next(first)), "d"));
}

static void broken_nesting_gives_its_line(void **state) {
    const Job *job = *state;
    const xmlNode *root;
    assert_false(read_text(*state, "<a>\n<b>\n</a>", &root));
    assert_int_equal(job->messages.items[0].line, 3);
    assert_false(read_text(*state, "<a/>words", &root));
    assert_false(loose_xml_read(*state, "a.xml", &root));
}

static void entities_are_refused(void **state) {
    const xmlNode *root;
    assert_false(read_text(*state, "<!DOCTYPE a [<!ENTITY e SYSTEM 'b.txt'>]><a>&e;</a>", &root));
    assert_false(read_text(*state, "<!DOCTYPE a [<!ENTITY e 'x'>]><a b='&e;'/>", &root));
    assert_true(read_text(*state, "<a b='x&amp;y&#233;'/>", &root));
    assert_string_equal(xml_attribute(root, "b"), "x&y\xC3\xA9");
}

static void a_misspelt_name_gets_the_nearest(void **state) {
    const xmlNode *root;
    assert_true(read_text(*state, "<a><fiel/></a>", &root));
    assert_false(xml_only(*state, "a.xml", root, "", "dummy file"));
    assert_true(memory_job_said(*state, "did you mean \"file\""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_stray_closing_tag_after_a_project_is_passed_over),
        JOB_TEST(a_second_root_is_never_dropped),
        JOB_TEST(broken_nesting_gives_its_line),
        JOB_TEST(entities_are_refused),
        JOB_TEST(a_misspelt_name_gets_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
