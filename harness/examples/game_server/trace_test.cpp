// Registers one test for each transcript in traces/, relative to the working directory.

#include <ringfence/gtest.hpp>

const bool traces = ringfence::add_trace_tests("Traces", "traces", ringfence::Demand::todays_rules);
