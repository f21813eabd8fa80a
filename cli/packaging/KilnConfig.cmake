# Installed in share/kiln/cmake, where find_package(Kiln) looks.
include("${CMAKE_CURRENT_LIST_DIR}/../runtime/cmake/KilnConfig.cmake")
