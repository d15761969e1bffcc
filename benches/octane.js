// Runs Octane's benchmarks a fixed number of times, since its own timing would read the virtual clock.
// Each benchmark checks its result and throws if that is wrong.
BenchmarkSuite.ResetRNG();
for (const suite of BenchmarkSuite.suites) {
  for (const benchmark of suite.benchmarks) {
    benchmark.Setup();
    for (let round = 0; round < benchmark.deterministicIterations * SHARE; round++) benchmark.run();
    benchmark.TearDown();
    console.log(benchmark.name, 'ok');
  }
}
