package faults_test

import (
	"fmt"
	"hash/maphash"
	"math"
	"time"

	"github.com/anishathalye/porcupine"
)

// checkTimeout is for one shelf, which takes milliseconds. To reach it is a failure.
const checkTimeout = time.Minute

var (
	epoch    = time.Now()
	hashSeed = maphash.MakeSeed()
)

// now is the monotonic clock of every history.
func now() time.Duration { return time.Since(epoch) }

// A call is one line of a history.
type call struct {
	Request    request
	Answer     answer
	OrderID    string `json:",omitzero"` // as answered
	HungUp     bool   `json:",omitzero"` // the client did not wait for the answer
	Instance   int
	Start, End time.Duration
}

// openEnded reports whether the call may take effect at any later time, or never.
func (c call) openEnded() bool { return c.Request.Verb.writes() && c.Answer.unknown() }

func shelfModel(l layout) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return newModel(l) },
		Step: func(state, input, output any) (bool, any) {
			before := state.(model)
			next, want := before.apply(input.(request).seenWith(&before, output.(answer)))
			if !output.(answer).fits(want) {
				return false, nil
			}
			return true, next
		},
		Hash:              func(state any) uint64 { return maphash.Comparable(hashSeed, state.(model)) },
		DescribeOperation: func(input, output any) string { return fmt.Sprintf("%+v: %+v", input, output) },
	}
}

// fits compares as much as the answer shows. An expiry, for one, shows no contents, and a fill no status.
func (a answer) fits(want answer) bool {
	if a.Contents == (contents{}) {
		want.Contents = contents{}
	}
	if a.Order.Status == "" && a.Order.Version > 0 {
		want.Order.Status = ""
	}
	return a == want || a.unknown()
}

// operations leaves out the calls that neither changed nor showed anything. One
// that is open-ended and never took effect fits after all the others.
func operations(history []call) []porcupine.Operation {
	var ops []porcupine.Operation
	for _, c := range history {
		op := porcupine.Operation{ClientId: c.Instance, Input: c.Request, Output: c.Answer, Call: int64(c.Start), Return: int64(c.End)}
		switch {
		case c.openEnded():
			op.Return = math.MaxInt64
		case !c.Answer.decided():
			continue
		}
		ops = append(ops, op)
	}
	return ops
}

// linearizable returns nil only if Porcupine finds an order of the calls that the model accepts.
func linearizable(l layout, history []call) error {
	verdict := porcupine.CheckOperationsTimeout(shelfModel(l), operations(history), checkTimeout)
	if verdict != porcupine.Ok {
		return fmt.Errorf("the verdict of Porcupine on %d calls is %s", len(history), verdict)
	}
	return nil
}

// draw writes a page that shows how far the calls could be put in order.
func draw(l layout, history []call, path string) error {
	_, attempts := porcupine.CheckOperationsVerbose(shelfModel(l), operations(history), checkTimeout)
	return porcupine.VisualizePath(shelfModel(l), attempts, path)
}
