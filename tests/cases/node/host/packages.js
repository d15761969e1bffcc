require('./packages.d/from-commonjs');
import('./packages.d/from-module.mjs');
