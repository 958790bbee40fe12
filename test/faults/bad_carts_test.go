package faults_test

import "testing"

func TestTheCheckerRejectsBadHistoriesOfCartsAndVoids(t *testing.T) {
	var (
		holdFive   = request{Verb: holdCart, Units: units{5}}
		shippedTwo = request{Verb: addShipment, Units: units{2}}.gets(stands("paid", 3))
		voided     = request{Verb: void, Version: 3}.gets(stands("paid", 4))
	)
	historyPairs{
		"a cart revived with units that were sold": {
			inTurn(placed, expired, placing(1, 3).gets(created), holdFive.gets(stands("created", 3))),
			inTurn(placed, expired, placing(1, 4).gets(created), holdFive.gets(stands("created", 3)))},
		"a cart held twice after a lost reply": {
			inTurn(placed, expired, holdFive.gets(unknown), holdFive.gets(stands("created", 4)), stockIs(8, 5)),
			inTurn(placed, expired, holdFive.gets(unknown), holdFive.gets(stands("created", 4)), stockIs(8, 10))},
		"a void that put its units on sale": {
			inTurn(placed, paid, shippedTwo, voided, stockIs(8, 5)),
			inTurn(placed, paid, shippedTwo, voided, stockIs(8, 3))},
		"a parcel voided twice": {
			atOnce(placed, paid, shippedTwo, voided, voided.Request.gets(voided.Answer.again())),
			atOnce(placed, paid, shippedTwo, voided, voided.Request.gets(stands("paid", 5)))},
	}.check(t, plainLayout)
}
