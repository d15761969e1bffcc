import './leaf.mjs';
note('deep runs');
