bioopt_tests(folding input standard)
foreach(subject folding input standard)
  target_sources(test_hp_${subject} PRIVATE folds.c)
endforeach()
