jarnevon_add_script_test(project.layers layers.sh "${JARNEVON_INCLUDE_DIR}")
jarnevon_add_script_test(project.docs docs.sh "${PROJECT_SOURCE_DIR}")
