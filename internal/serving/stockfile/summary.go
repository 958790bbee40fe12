package stockfile

import (
	"fmt"
	"io"
	"strings"

	"github.com/orderd/orderd/domain"
)

// A Summary tells what an import did, or would do.
type Summary struct {
	plan *Plan

	created, changed, unchanged, inConflict int
	conflicts                               []conflict // the first of them
	latestNew                               string     // the SKU last created

	moved       rowList // unchanged rows whose level holds another count
	unlimited   rowList // created as untracked
	untracked   rowList // counts of items that sell without limit
	otherLevels rowList // that the file lacks; only of a dry run

	// Where the shop is not as the file says.
	otherTerms, otherNames      rowList
	otherSettings, newLocations []string
}

func newSummary(p *Plan) *Summary {
	return &Summary{plan: p, otherTerms: rowList{most: maxListedInFull}}
}

func (s *Summary) addOutcome(e entry, outcome domain.Outcome, onHand int64, isUntracked bool) {
	// A file that has this column shows that its writer knows.
	if isUntracked && e.isCounted() && !s.plan.layout.hasTerm(trackedHeader) {
		s.untracked.add(int(e.row), e.sku)
	}
	switch {
	// To the service, the second level of a new SKU is a change to it.
	case outcome == domain.ItemCreated || e.sku == s.latestNew:
		s.created++
		s.latestNew = e.sku
		if !e.isCounted() {
			s.unlimited.add(int(e.row), e.sku)
		}
	case outcome == domain.ItemChanged:
		s.changed++
	default:
		s.addUnchanged(e, onHand)
	}
}

func (s *Summary) addUnchanged(e entry, onHand int64) {
	s.unchanged++
	if e.isCounted() && e.count != onHand {
		s.moved.add(int(e.row), e.sku)
	}
}

func (s *Summary) addConflict(c conflict) {
	if s.inConflict++; s.inConflict <= maxConflictsListed {
		s.conflicts = append(s.conflicts, c)
	}
}

// Warnings say where the result may not be what was meant.
func (s *Summary) Warnings() []string {
	if s.untracked.count == 0 {
		return nil
	}
	return []string{"an untracked SKU sells without limit, whatever its count, in " + s.untracked.rows() +
		": to limit it, add a column tracked that says true, and pass --set-terms"}
}

// Totals count the rows of a file, or its levels, by what becomes of them.
type Totals struct {
	Created   int `json:"created"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	Skipped   int `json:"skipped"`
	Conflicts int `json:"conflicts"`
}

// Details returns the totals, and a line for each thing that was not taken as it stands.
func (s *Summary) Details() (Totals, []string) {
	var text strings.Builder
	skipped := s.plan.describeRows(&text)
	s.unlimited.describe(&text, "sold without limit, so created as untracked")
	s.moved.describe(&text, "left at a newer count")
	s.otherLevels.describe(&text, "other levels, left alone")
	s.describeDifferences(&text)
	for _, c := range s.conflicts {
		fmt.Fprintf(&text, "conflict, not written: row %d (%s) was edited from %d to %d, but on_hand is now %d\n",
			c.row, s.plan.describe(c.entry), c.exported, c.count, c.onHand)
	}
	if unlisted := s.inConflict - len(s.conflicts); unlisted > 0 {
		fmt.Fprintf(&text, "conflict, not written: %d more\n", unlisted)
	}
	if s.newLocations != nil {
		fmt.Fprintf(&text, "%s: %s\n", plural(len(s.newLocations), "new location"), quoteAll(s.newLocations))
	}
	totals := Totals{s.created, s.changed, s.unchanged, skipped, s.inConflict}
	return totals, strings.FieldsFunc(text.String(), func(r rune) bool { return r == '\n' })
}

func (s *Summary) describeDifferences(w io.Writer) {
	verdict := ", not applied without --set-terms"
	if s.plan.setsTerms() {
		verdict = ", applied"
	}
	s.otherNames.describe(w, "another name"+verdict)
	s.otherTerms.describeEach(w, "other terms"+verdict)
	for _, text := range s.otherSettings {
		fmt.Fprintf(w, "other settings%s: %s\n", verdict, text)
	}
}

func (s *Summary) String() string {
	t, lines := s.Details()
	last := fmt.Sprintf("%d created, %d changed, %d unchanged, %d skipped", t.Created, t.Changed, t.Unchanged, t.Skipped)
	if s.plan.options.DryRun {
		last = "dry run, nothing written: " + last
	}
	if t.Conflicts > 0 {
		last += fmt.Sprintf(", %d in conflict", t.Conflicts)
	}
	return strings.Join(append(lines, last), "\n")
}

// Err returns an error if there were conflicts.
func (s *Summary) Err() error {
	if s.inConflict == 0 {
		return nil
	}
	return fmt.Errorf("the stock of %s has moved since the export: "+
		"export again and repeat the edit, or pass --overwrite to write every row regardless",
		plural(s.inConflict, "edited row"))
}

// done returns the number of counts that have been decided.
func (s *Summary) done() int { return s.created + s.changed + s.unchanged + s.inConflict }
