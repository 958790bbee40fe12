package bench

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/orderd/orderd/domain"
)

const (
	// plenty is more units than any run can order.
	plenty = domain.MaxUnits
	// customers is how many share the orders of a step. The count lists the orders of each.
	customers = 16
	// stormCopies is how often a retry storm sends each request.
	stormCopies = 8
	// replayedOrders is how many orders the workload of replays goes round.
	replayedOrders = 100
	// batchSize is how many orders a workload of batches sends in a request.
	batchSize = 500
	// batchConnections is how many connections it sends them on.
	batchConnections = 8
	// requestField is where in its metadata an order keeps the number of its request, by which the count knows a duplicate.
	requestField = "request"
)

// A workload is a kind of traffic.
type workload struct {
	name  string
	skus  int
	units int64 // the stock of each SKU
	// layout is nil if each SKU has one count. Otherwise the workload has one SKU, and ships nothing.
	layout layout
	// act makes the n-th request of a step. It calls the shopper's send exactly once.
	act func(s *shopper, n int64)

	tenants     int  // if not 0, the orders go round so many, each of which has the SKUs
	connections int  // if not 0, it replaces the plan's
	batched     bool // each request is batchSize orders
	referenced  bool // orders have an external_ref beside their key
	needsOrderd bool // it needs more than new orders
}

var workloads = slices.Concat(usualWorkloads, rareWorkloads)

var usualWorkloads = []workload{
	{name: "hot", skus: 1, units: plenty, act: buy},
	{name: "spread", skus: 1000, units: plenty, act: buy},
	{name: "sell-out", skus: 10, units: 20, act: buy},
	{name: "retry-storm", skus: 1, units: plenty, act: buyWithRetries},
	{name: "life-cycle", skus: 1000, units: plenty, act: advanceOrder, needsOrderd: true},
	{name: "reads", skus: 1000, units: plenty, act: browse, needsOrderd: true},
	{name: "ticket-tier", skus: 1, units: plenty, layout: asTicketTier, act: buy, needsOrderd: true},
	{name: "locations", skus: 1, units: plenty, layout: atLocations, act: buy, needsOrderd: true},
}

// rareWorkloads run only when they are named.
var rareWorkloads = []workload{
	{name: "hot-batch", skus: 1, units: plenty, act: buyBatch, connections: batchConnections, batched: true},
	{name: "spread-batch", skus: 1000, units: plenty, act: buyBatch, connections: batchConnections, batched: true},
	{name: "hot-ref", skus: 1, units: plenty, act: buy, referenced: true},
	{name: "spread-ref", skus: 1000, units: plenty, act: buy, referenced: true},
	{
		name: "hot-batch-ref", skus: 1, units: plenty, act: buyBatch,
		connections: batchConnections, batched: true, referenced: true,
	},
	{name: "replay", skus: 1, units: plenty, act: buyAndReplay},
	{name: "lone", skus: 1, units: plenty, act: buy, connections: 1},
	{name: "tenants", skus: 1, units: plenty, act: buy, tenants: 1000, needsOrderd: true},
}

// on returns the workload as the target gets it. A recipe has no batches, so it gets their orders one by one.
func (w workload) on(target Target) workload {
	if target.Recipe && w.batched {
		w.act = buy
		w.connections = 0
		w.batched = false
	}
	return w
}

// WorkloadNames lists the workloads.
func WorkloadNames() []string { return namesOf(workloads) }

func namesOf(workloads []workload) []string {
	names := make([]string, len(workloads))
	for i, w := range workloads {
		names[i] = w.name
	}
	return names
}

func buy(s *shopper, n int64) { s.order(n) }

// buyWithRetries makes neighbouring requests copies of each other, so they
// go out on different connections, and to different instances, at once.
func buyWithRetries(s *shopper, n int64) { s.order(n / stormCopies) }

// buyAndReplay places a few orders, and from then on only replays them.
func buyAndReplay(s *shopper, n int64) { s.order(n % replayedOrders) }

// buyBatch counts a batch as failed unless all of its orders are accepted. It does not
// parse the reply, which would take a good part of the processors from the service.
func buyBatch(s *shopper, n int64) {
	r := s.sale.batch(n*batchSize, s.body[:0])
	s.body = r.body
	whole := false
	s.send(r, func(answer reply) bool {
		whole = isOK(answer) && bytes.Count(answer.body, []byte(`"status":201`)) == batchSize
		return whole
	})
	if !whole {
		return
	}
	for i := range int64(batchSize) {
		s.accepted = append(s.accepted, acceptance{request: n*batchSize + i})
	}
}

var lifeCycle = []domain.Step{domain.StartPayment, domain.Pay, domain.Ship, domain.Complete}

// advanceOrder takes an order one step further, or begins a new one.
func advanceOrder(s *shopper, n int64) {
	if len(s.stepsLeft) == 0 {
		beginOrder(s, n)
		return
	}
	step := s.stepsLeft[0]
	if step == domain.Ship {
		s.accepted[len(s.accepted)-1].shipped = true
	}
	r := request{method: http.MethodPost, path: s.orderPath + string(step), body: []byte("{}")}
	answer := s.send(r, isOK)
	if isOK(answer) {
		s.stepsLeft = s.stepsLeft[1:]
	}
}

func beginOrder(s *shopper, n int64) {
	var order struct {
		ID        string    `json:"id"`
		CreatedAt time.Time `json:"created_at"`
	}
	body := s.order(n)
	if json.Unmarshal(body, &order) != nil {
		return
	}
	s.accepted[len(s.accepted)-1].created = order.CreatedAt
	s.orderPath = "/v1/orders/" + url.PathEscape(order.ID) + "/"
	s.stepsLeft = lifeCycle
}

// browse reads a SKU's stock four times, and then orders it.
func browse(s *shopper, n int64) {
	const requestsPerVisit = 5
	visit := n / requestsPerVisit
	if n%requestsPerVisit == requestsPerVisit-1 {
		s.order(visit)
		return
	}
	s.send(request{method: http.MethodGet, path: "/v1/stock/" + s.sale.sku(visit)}, isOK)
}

func isOK(r reply) bool { return r.status == http.StatusOK }
