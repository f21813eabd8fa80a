PACKAGES_test += mandoc chromium qemu-user cmake ninja-build attr

build/results/cli/install.tap build/results/target/cpus.tap: all
