package httpapi

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/internal/serving/fair"
)

// MaxConnections bounds the memory that clients can make the service hold.
const MaxConnections = 10_000

const (
	// maxRequests leaves some connections idle, so that a new one, as of a health check, always finds room.
	maxRequests = MaxConnections * 9 / 10

	// maxLongPolls is well below a tenant's share of requests, so that its readers leave room for its orders.
	maxLongPolls = maxRequests / 2

	refusedBodyTime = time.Second
)

// shares are what the tenants of one instance divide among them.
type shares struct {
	rate                *fair.Rate
	requests, longPolls *fair.Pool

	// The public routes take nothing from those above.
	publicRate     *fair.Rate
	publicRequests *fair.Pool
}

func newShares(options Options) shares {
	scale := 1
	if !options.Keys.Required() {
		scale = 2 // A tenant can take half of a pool, and this one has nobody to leave the rest to.
	}
	return shares{
		rate:     fair.NewRate(options.RateLimit),
		requests: fair.NewPool(scale * maxRequests), longPolls: fair.NewPool(scale * maxLongPolls),
		publicRate: fair.NewRate(options.PublicRateLimit), publicRequests: fair.NewPool(scale * maxRequests),
	}
}

// admit takes a slot for the request, which [call.leave] gives back.
func (c *call) admit() error {
	wait, allowed := c.shares.rate.Allow(c.tenant)
	if !allowed && !c.caller.Admin {
		return c.turnAway(fair.RateLimit, c.slowDown("this tenant", c.RateLimit, wait))
	}
	if !c.shares.requests.Take(c.tenant) {
		return c.turnAway(fair.Requests, app.ErrOverloaded)
	}
	c.slot = c.shares.requests
	fair.ConnOf(c.request.Context()).Begin(c.tenant)
	return nil
}

// admitVisitor is admit for a public route. The connection stays idle, among those of the tenant's
// other visitors, so at the limit of connections a crowd pushes out its own and not the checkout's.
func (c *call) admitVisitor() error {
	conn := fair.ConnOf(c.request.Context())
	conn.Begin(c.tenant + "/public") // No tenant's name has a slash.
	conn.End()
	if wait, allowed := c.shares.publicRate.Allow(c.tenant); !allowed {
		return c.turnAway(fair.PublicRateLimit, c.slowDown("this tenant's visitors", c.PublicRateLimit, wait))
	}
	if !c.shares.publicRequests.Take(c.tenant) {
		return c.turnAway(fair.PublicRequests, app.ErrOverloaded)
	}
	c.slot = c.shares.publicRequests
	return nil
}

func (c *call) slowDown(who string, limit float64, wait time.Duration) error {
	seconds := max(int(math.Ceil(wait.Seconds())), 1)
	c.header.Set("Retry-After", strconv.Itoa(seconds))
	return refuse(rateLimited,
		"%s may make %v requests a second, and this one changed nothing: send it again after Retry-After", who, limit)
}

func (c *call) leave() {
	if c.slot != nil {
		c.slot.GiveBack(c.tenant)
		fair.ConnOf(c.request.Context()).End()
	}
}

func (c *call) turnAway(reason *fair.Reason, err error) error {
	c.refusedFor = reason
	return err
}

// noteRefusal counts a request that was turned away for its tenant's load. The server would
// wait for the rest of its body before it answers, and a slow one would then keep the connection busy.
func (c *call) noteRefusal(w http.ResponseWriter, err error) {
	if c.refusedFor == nil && errors.Is(err, app.ErrOverloaded) {
		reason := fair.Queue
		if c.slot == c.shares.publicRequests {
			reason = fair.PublicRequests
		}
		reason.Note(c.ctx, c.tenant)
	}
	if c.refusedFor == nil {
		return
	}
	c.refusedFor.Note(c.ctx, c.tenant)
	if c.request.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(refusedBodyTime)) // A test's recorder has no deadlines.
	}
}

// awaitEvent is the service's, within the tenant's share of long polls.
func (c *call) awaitEvent(waiting context.Context, cursor string) (arrived bool, err error) {
	if waiting.Err() != nil {
		return false, nil
	}
	if !c.shares.longPolls.Take(c.tenant) {
		return false, c.turnAway(fair.LongPolls, app.ErrOverloaded)
	}
	defer c.shares.longPolls.GiveBack(c.tenant)
	return c.service.AwaitEvent(waiting, c.tenant, cursor), nil
}
