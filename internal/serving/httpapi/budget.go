package httpapi

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/process/weight"
	"github.com/orderd/orderd/internal/serving/fair"
)

const (
	bodyBudget = 24 << 20

	// A small request can have a large answer, which is held until its caller has read it. A small answer fits the socket's buffer.
	answerBudget = weight.MaxBatch * 3 / 2
	smallAnswer  = 32 << 10

	// An event, or an item with all its levels, can take about 100 KiB, so a
	// tenant's lists hold only so many records at once. Others wait a while for room.
	recordBytes  = 100 << 10
	recordBudget = 2 * app.MaxPageSize
	recordWait   = 3 * time.Second

	// orderReads is how many of a tenant's single orders are read at once, since their weight is known only afterwards.
	orderReads = 16
)

// A budget bounds the memory that one tenant's large requests, large answers and long lists hold, however many arrive at once.
type budget struct {
	bodyBytes, answerBytes, records, orderReads *semaphore.Weighted
}

// A budgetUse is what one call has taken from its tenant's budget.
type budgetUse struct {
	budget                          *budget // nil until the call needs it
	bodyBytes, answerBytes, records int64
}

func (c *call) budget() *budget {
	if c.taken.budget == nil {
		c.taken.budget = c.budgets.Acquire(c.tenant, func() *budget {
			return &budget{
				bodyBytes: semaphore.NewWeighted(bodyBudget), answerBytes: semaphore.NewWeighted(answerBudget),
				records: semaphore.NewWeighted(recordBudget), orderReads: semaphore.NewWeighted(orderReads),
			}
		})
	}
	return c.taken.budget
}

// takeBodyBytes raises the call's share to the given total.
func (c *call) takeBodyBytes(bodyBytes int64) error {
	more := bodyBytes - c.taken.bodyBytes
	if more <= 0 {
		return nil
	}
	if !c.budget().bodyBytes.TryAcquire(more) {
		return c.turnAway(fair.Bodies, app.ErrOverloaded)
	}
	c.taken.bodyBytes = bodyBytes
	return nil
}

// takeAnswerBytes does not wait for room, because the answer is in memory already.
func (c *call) takeAnswerBytes(bytes int) error {
	// The body's share covers an answer that only repeats it, which takes up to four times its text.
	more := min(int64(bytes)-4*c.taken.bodyBytes, answerBudget)
	switch {
	case more <= smallAnswer:
	case c.budget().answerBytes.TryAcquire(more):
		c.taken.answerBytes = more
	case c.reads:
		return c.turnAway(fair.Answers, app.ErrOverloaded)
	default:
		return c.turnAway(fair.Answers, refuse(unavailable,
			"too many large answers are waiting to be read, and the request may have been applied: send it again, with the same key"))
	}
	return nil
}

// awaitRoom starts a timer only if it must wait.
func (c *call) awaitRoom(room *semaphore.Weighted, n int64) error {
	if room.TryAcquire(n) {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, recordWait)
	defer cancel()
	if room.Acquire(ctx, n) != nil {
		return c.turnAway(fair.Lists, app.ErrOverloaded)
	}
	return nil
}

func (c *call) takeRecords(records int) error {
	err := c.awaitRoom(c.budget().records, int64(records))
	if err == nil {
		c.taken.records = int64(records)
	}
	return err
}

// keepRecords gives back the room that a list turned out not to need.
func (c *call) keepRecords(records int) {
	kept := min(c.taken.records, int64(records))
	c.budget().records.Release(c.taken.records - kept)
	c.taken.records = kept
}

func (c *call) giveBackBudget() {
	if c.taken != (budgetUse{}) {
		c.budget().bodyBytes.Release(c.taken.bodyBytes)
		c.budget().answerBytes.Release(c.taken.answerBytes)
		c.budget().records.Release(c.taken.records)
		c.budgets.Release(c.tenant)
	}
}
