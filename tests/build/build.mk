# The unit tests of `kiln build` share one rig.
$(addprefix build/sanitized/tests/unit/,build_test build_folder_test build_history_test): \
	build/sanitized/objects/tests/build/rig.o
