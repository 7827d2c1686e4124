# Four libraries, so that an embedder links only what it uses. Each folder
# adds its sources and its dependencies to one of them.
function(urlsieve_add_library target alias)
  add_library(${target})
  add_library(urlsieve::${alias} ALIAS ${target})
  string(REPLACE _ - file_name ${target})
  # Before 1.0, each minor version may change the binary interface.
  set_target_properties(
    ${target}
    PROPERTIES EXPORT_NAME ${alias}
               OUTPUT_NAME ${file_name}
               VERSION ${PROJECT_VERSION}
               SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
               ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
               DEFINE_SYMBOL "")
  if(BUILD_SHARED_LIBS)
    set(exports ${PROJECT_SOURCE_DIR}/tools/cmake/exports.map)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
    # Without nodelete, a thread that ended after dlclose() would crash.
    target_link_options(
      ${target} PRIVATE
      LINKER:--version-script=${exports},-Bsymbolic-functions,-z,nodelete)
  endif()
  urlsieve_precompile_headers(${target})
  target_compile_features(${target} PUBLIC cxx_std_23)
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
foreach(folder base url rule filter db screen live extract)
  add_subdirectory(${folder})
endforeach()

if(URLSIEVE_COMPILER)
  urlsieve_add_library(urlsieve_compiler compiler)
  target_link_libraries(urlsieve_compiler PUBLIC urlsieve)
  add_subdirectory(io)
  add_subdirectory(feed)
  add_subdirectory(logs)
  add_subdirectory(compile)
endif()
if(URLSIEVE_REMOTE)
  urlsieve_add_library(urlsieve_remote remote)
  add_subdirectory(fleet)
  add_subdirectory(remote)
endif()
if(URLSIEVE_UNPACK)
  urlsieve_add_library(urlsieve_unpack unpack)
  add_subdirectory(unpack)
endif()
add_subdirectory(c_api)
