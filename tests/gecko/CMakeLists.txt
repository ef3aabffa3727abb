add_library(test_gecko_studies STATIC studies.c)
target_link_libraries(test_gecko_studies PUBLIC test_support)
link_libraries(test_gecko_studies)

bioopt_tests(breeding honesty model paper_filters reads redundancy search)
