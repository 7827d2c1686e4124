# Three libraries, so that an embedder links only what it uses. Each folder
# adds its sources and its dependencies to one of them.
function(urlsieve_add_library target alias)
  add_library(${target})
  add_library(urlsieve::${alias} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(
    ${target}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
endfunction()

find_package(absl REQUIRED GLOBAL)
pkg_check_modules(urlsieve_hwy REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(urlsieve_xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

urlsieve_add_library(urlsieve urlsieve)
target_link_libraries(
  urlsieve
  PUBLIC absl::status absl::statusor
  PRIVATE absl::flat_hash_map absl::flat_hash_set absl::str_format absl::strings
          PkgConfig::urlsieve_hwy PkgConfig::urlsieve_xxhash)
foreach(folder base url filter db extract screen)
  add_subdirectory(${folder})
endforeach()

urlsieve_add_library(urlsieve_compiler compiler)
target_link_libraries(urlsieve_compiler PUBLIC urlsieve)
add_subdirectory(feed)
add_subdirectory(compile)

add_subdirectory(remote)
