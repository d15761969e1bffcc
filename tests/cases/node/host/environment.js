Object.assign(process.env, { SAMPLE_COUNT: 1, SAMPLE_NOTHING: undefined });
console.log([process.env.SAMPLE_COUNT, process.env.SAMPLE_NOTHING], delete process.env.SAMPLE_COUNT);
console.log('SAMPLE_COUNT' in process.env, { ...process.env }.SAMPLE_NOTHING);
