note('leaf runs');
