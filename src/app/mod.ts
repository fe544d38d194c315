/** One function for each use case. The command line, the routes and the runner all call these. */
