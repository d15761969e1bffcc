console.log(Temporal.Now.instant());
