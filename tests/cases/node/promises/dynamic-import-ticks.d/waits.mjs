await 0;
note('waits runs');
