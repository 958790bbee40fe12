package contract

// RunOnly is [Run] for the checks that a function chooses.
var RunOnly = run
