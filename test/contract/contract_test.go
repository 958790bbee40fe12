package contract_test

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/orderd/orderd/ports"
	"github.com/orderd/orderd/test/contract"
)

const faultVariable = "CONTRACT_TEST_FAULT"

// A rejection is a check that a fault must fail, and what it must then say.
type rejection struct {
	fault         fault
	check, reason string
}

var rejections = []rejection{
	{noGuard, "GuardsAreForSafety/ConcurrentUpdatesLoseNothing", "updates applied"},
	{noGuard, "GuardsAreForSafety/AStaleWriterOverwritesNothing", "100, plus 1 and the rival's 10"},
	{noGuard, "Stock/AWriterOfARemovedSKUCannotCommit", "the order and the removal ended in [accepted accepted]"},
	{versionAfterData, "GuardsAreForSafety/ConcurrentUpdatesLoseNothing", "updates applied"},
	{tornRefusal, "GuardsAreForSafety/ARefusalStandsOnOneVersion", "which every commit leaves equal"},
	{halfACommit, "OneWrite/ACommitIsSeenWhole", "the loaded items"},
	{receiptApart, "OneWrite/ACommitIsSeenWhole", "the loaded receipts"},
	{caseIgnored, "SameAnswers/TextIsComparedByteForByte", "the loaded items"},
	{caseIgnored, "SameAnswers/ModelScript0", "the moves so far"},
	{ttlIgnored, "Receipts/ALapsedReceiptDoesNotCount", "receipts that have not lapsed"},
	{unknownAsFailed, "EveryRequestEndsByItsDeadline/OutcomesAreHonest", "was applied, yet its error is not ErrUnknownOutcome"},
	{eventsDisordered, "Lists/EventsAreInOrder", "all events"},
	{verdictsSwapped, "Sessions/EachProposalGetsItsOwnVerdict", "the proposals that apply"},
	{guessUnchecked, "Sessions/AGuessIsChecked", "a guess with a used key applies"},
	{purgeUnguarded, "Purge/APurgeThatIsNotAllowedOrIsOvertakenRemovesNothing", "Purge returned <nil>"},

	{documentsApart, "Format/DocumentsAreOfOneVersionWithTheRest", "documents and ranges of one load"},
	{noGuard, "Format/ARangeIsGuardedToo", "the documents that each writer saw"},
	{reverseIgnored, "Format/RangesGoBothWays", "the documents in"},
	{reverseIgnored, "Finding/FiltersAgreeWithAScan", "the orders for"},
	{rangesCutShort, "Format/RangesGoPastOnePage", "the documents in"},
	{documentsKept, "Format/DocumentsAreReplacedAndRemoved", "the documents in"},
	{linesKept, "Format/LinesAndNewFieldsAreRevised", "the loaded orders"},

	{linesKept, "OrdersThatChange/AnOrderCompletesWithoutADroppedLine", "the lines that are left"},
	{stockKept, "OrdersThatChange/AnEditHoldsAndReleasesTheDifference", "A on hand, reserved and available"},
	{talliesKept, "OrdersThatChange/EditsDoNotGetRoundALimit", "limit_exceeded"},
	{placedLost, "OrdersThatChange/ThePlacingRequestStillReplays", "external_ref_reused"},
	{shipmentsLost, "OrdersThatChange/AParcelShipsOnce", "the outcomes"},
	{returnsLost, "OrdersThatChange/AUnitComesBackOnce", "the outcomes"},
	{linesKept, "SameAnswers/ModelScriptOfChanges", "the moves so far"},
	{shipmentsLost, "SameAnswers/ModelScriptOfChanges", "the moves so far"},
	{returnsLost, "SameAnswers/ModelScriptOfChanges", "the moves so far"},

	{allocationsLost, "RealStock/AHoldIsSplitAsTheStockIs", "the order's allocations"},
	{firstLevelOnly, "RealStock/AParcelLeavesFromAnotherLocation", "the levels of A"},
	{eventLocationLost, "RealStock/OverlappingGroupsSellAUnitOnce", "audit: counts against the events"},
	{documentsKept, "RealStock/ARemovedLevelStaysRemoved", "the levels of A"},
	{backordersLost, "RealStock/BackordersStopAtTheirLimit", "the outcomes"},
	{bundlesLost, "RealStock/BundlesAndPartsShareOneCount", "part on hand, reserved and available"},
	{checkpointsLost, "RealStock/ANightlyCountKeepsTheEveningsShipments", "the levels of A"},
	{allocationsLost, "SameAnswers/ModelScriptOfLocations", "the moves so far"},
	{firstLevelOnly, "SameAnswers/ModelScriptOfLocations", "the moves so far"},

	{lineJumped, "NobodyJumps/NoWayOfTakingStockJumpsTheLine", "the outcome"},
	{lineJumped, "SameAnswers/ModelScriptOfLines", "the moves so far"},
}

// TestStore is the control: with no fault named, the store passes every check that a fault is to fail.
func TestStore(t *testing.T) {
	t.Parallel()
	backend := func(*testing.T) func() (ports.Store, error) {
		store := newFaultyStore(fault(os.Getenv(faultVariable)))
		return func() (ports.Store, error) { return store, nil }
	}
	contract.RunOnly(t, backend, func(name string) bool {
		return slices.ContainsFunc(rejections, func(r rejection) bool { return strings.HasPrefix(name, r.check) })
	})
}

// TestTheSuiteRejects runs TestStore with each fault. That takes another process, because a failed subtest fails its parent.
func TestTheSuiteRejects(t *testing.T) {
	t.Parallel()
	for _, c := range rejections {
		t.Run(string(c.fault)+" in "+path.Base(c.check), func(t *testing.T) {
			t.Parallel()
			name := "TestStore/" + c.check
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+name, "-test.timeout=5m")
			child.Env = append(os.Environ(), faultVariable+"="+string(c.fault))
			output, err := child.CombinedOutput()
			if err == nil || !strings.Contains(string(output), "--- FAIL: "+name) || !strings.Contains(string(output), c.reason) {
				t.Fatalf("%s should fail with %q. It ended with error %v, and wrote:\n%s", name, c.reason, err, output)
			}
		})
	}
}
