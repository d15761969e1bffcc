note('shallow runs');
