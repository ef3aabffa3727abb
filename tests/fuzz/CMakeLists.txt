# The fuzz targets run in the quick suite, and under libFuzzer with the preset fuzz.
