note('twice runs');
