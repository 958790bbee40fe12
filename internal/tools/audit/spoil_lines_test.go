package audit_test

import (
	"testing"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/testkit/archivetest"
	"github.com/orderd/orderd/internal/tools/audit"
)

func TestSpoiledClaimsAreCaught(t *testing.T) {
	line := domain.DocumentKey{Kind: domain.LineKind, Name: "ticket"}
	inLine := func(edit func(*domain.WaitingLine)) func(*victim) { return func(v *victim) { rewrite(v, line, edit) } }
	expectEachCaughtIn(t, archivetest.Lines, []spoiling{
		{"unpaid units", func(v *victim) { v.item("seat").Unpaid++ }, audit.Claims, "counts 2, and should 1, as unpaid"},
		{"backordered units", func(v *victim) { v.item("seat").Backordered = 0 }, audit.Claims, "as backordered"},
		{"waiting units", func(v *victim) { v.item("ticket").Waiting-- }, audit.Claims, "counts 4, and should 5, as waiting"},
		{"a component that knows of no line", func(v *victim) { v.item("seat").AwaitedBy = 0 }, audit.Claims, "as lines of bundles"},
		{"a lost list of lines", func(v *victim) {
			v.remove(domain.DocumentKey{Kind: domain.AwaitedKind, Name: "seat"})
		}, audit.Claims, `as the line of "ticket"`},
		{"a backorder that is in no queue", func(v *victim) {
			v.remove(new(v.stored("backorder")).BackorderClaims()[0].Key())
		}, audit.Claims, "counts 0, and should 1, as the claim of order"},
		{"a lost line", func(v *victim) { v.remove(line) }, audit.Claims, "which has no line"},
		{"a draw that was rigged", inLine(func(w *domain.WaitingLine) { w.Draws[0].Secret = "other" }), audit.Claims, "as the claim of order"},
		{"a draw's count", inLine(func(w *domain.WaitingLine) { w.Draws[0].Orders++ }), audit.Claims, "as orders in draw"},
		{"the sizes", inLine(func(w *domain.WaitingLine) { w.Sizes[0].Quantity++ }), audit.Claims, "as orders that wait for 2"},
		{"the sections", inLine(func(w *domain.WaitingLine) { w.Sections[0].Orders++ }), audit.Claims, "in section 0"},
	})
}
