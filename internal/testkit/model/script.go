package model

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A Theme is what a script dwells on. Moves are drawn from few names and small
// numbers, so that keys collide and stock runs out.
type Theme struct {
	Name  string
	kinds string // of moves; each is as likely as it is often named

	changes   bool // prices and expected totals
	locations bool
	terms     bool // backorders, untracked items, components and sale windows
	counts    bool // as_of
	carts     bool // charges, metadata, other customers and expected versions
	lines     bool // waiting orders, draws and alerts
}

// DatesCounts reports whether some counts say when they were taken.
func (th Theme) DatesCounts() bool { return th.counts }

// HasLines reports whether some orders wait.
func (th Theme) HasLines() bool { return th.lines }

const (
	plainKinds = "place,place,place,place,place,place,put,put,put,adjust,delete,wait,wait,release," +
		"start-payment,extend,pay,pay,pay,ship,ship,complete,cancel,cancel"
	changeKinds   = ",pay,pay,amend,amend,amend,amend,amend,shipment,shipment,shipment,shipment,shipment,return,return,return"
	locationKinds = ",put,put,transfer,transfer,transfer,delete,put location,put location,delete location"
	termKinds     = ",put,put,put,serve"
	lineKinds     = "repeat,join,join,join,join,join,join,join,join,place,place,restock,restock,schedule,schedule,put,put,adjust,delete," +
		"wait,wait,wait,release,serve,serve,extend,pay,pay,pay,cancel,cancel,cancel,amend,amend,ship,shipment,return"
	shortfallKinds = "place,place,place,pickup,pickup,pay,pay,pay,ship,shipment,shipment,amend,cancel,return," +
		"put,put,put,put,lose,lose,lose,transfer,transfer,transfer,put location,wait,wait"
	countKinds = ",put,put,put,put,adjust,adjust,wait,wait,wait,wait"
)

// The plain theme has what release 1 had, and the new ones add to it.
var (
	PlainTheme = Theme{Name: "Plain", kinds: plainKinds}
	NewThemes  = []Theme{
		{Name: "Changes", kinds: plainKinds + changeKinds, changes: true},
		{Name: "Locations", kinds: plainKinds + changeKinds + locationKinds, changes: true, locations: true},
		{Name: "Terms", kinds: plainKinds + changeKinds + termKinds, changes: true, terms: true},
		{Name: "Counts", kinds: plainKinds + changeKinds + locationKinds + countKinds, locations: true, counts: true},
		{Name: "Shortfalls", kinds: shortfallKinds, locations: true, counts: true},
		{Name: "Lines", kinds: lineKinds, terms: true, lines: true},
		{Name: "LinesAndLocations", kinds: lineKinds + locationKinds, locations: true, terms: true, lines: true},
		{
			Name: "Everything", kinds: plainKinds + changeKinds + locationKinds + termKinds,
			changes: true, locations: true, terms: true, counts: true,
		},
	}
	CartThemes = []Theme{
		{
			Name: "LinesAndCarts", kinds: lineKinds + locationKinds + cartKinds + voidKinds,
			locations: true, terms: true, carts: true, lines: true,
		},
		{Name: "Carts", kinds: plainKinds + changeKinds + termKinds + cartKinds + ",void", changes: true, terms: true, carts: true},
		{Name: "Voids", kinds: shortfallKinds + voidKinds + ",adjust,delete,complete", locations: true, counts: true, carts: true},
		{Name: "Erasures", kinds: erasureKinds, changes: true, carts: true},
		{
			Name: "CartsAndAll", kinds: plainKinds + changeKinds + locationKinds + termKinds + cartKinds + voidKinds,
			changes: true, locations: true, terms: true, counts: true, carts: true,
		},
	}
)

// An Author writes a script. It looks at a model on which the moves are played, to aim the next at what exists.
type Author struct {
	theme  Theme
	random *rand.Rand
	model  *Model

	lastJoin Move
}

// NewAuthor returns an author whose moves the caller plays on m.
func NewAuthor(th Theme, random *rand.Rand, m *Model) *Author {
	return &Author{theme: th, random: random, model: m}
}

func pick[T any](a *Author, values ...T) T { return values[a.random.IntN(len(values))] }

func (a *Author) oneIn(n int) bool { return a.random.IntN(n) == 0 }

// sometimes returns one of the values once in n times, and otherwise nil.
func sometimes[T any](a *Author, n int, values ...T) *T {
	if !a.oneIn(n) {
		return nil
	}
	return new(pick(a, values...))
}

// WriteScript stocks a few SKUs and goes on at random. A sixth of its moves are earlier ones, sent again.
func WriteScript(th Theme, seed uint64, length int) []Move {
	a := NewAuthor(th, rand.New(rand.NewPCG(seed, uint64(len(th.kinds)))), New())
	script := a.FirstMoves()
	for played := 0; ; played++ {
		a.model.Play(script[played])
		switch {
		case played+1 == length:
			return script
		case played+1 < len(script):
		case a.oneIn(6):
			script = append(script, pick(a, script[max(0, len(script)-20):]...))
		default:
			script = append(script, a.Move())
		}
	}
}

// FirstMoves stock the shop.
func (a *Author) FirstMoves() []Move {
	moves := []Move{
		{Kind: "put", SKU: "A", OnHand: new(int64(6))},
		{Kind: "put", SKU: "a", OnHand: new(int64(6)), Limit: new(int64(3))},
	}
	if a.theme.locations {
		moves = append(moves,
			Move{Kind: "put location", Location: "north"},
			Move{Kind: "put location", Location: "North", Sells: new(a.oneIn(2))},
			Move{Kind: "put", SKU: "A", Location: "north", OnHand: new(int64(2))},
			Move{Kind: "put", SKU: "A", Location: "North", OnHand: new(int64(2))})
	}
	if a.theme.terms {
		moves = append(moves,
			Move{Kind: "put", SKU: "A", Backorders: new(int64(4))},
			Move{Kind: "put", SKU: "set", Tracked: new(false), Components: []Line{{SKU: "A", Quantity: 2}}})
	}
	if a.theme.lines {
		moves = append(moves,
			Move{Kind: "put", SKU: "A", OnHand: new(int64(1)), Location: "default", Backorders: new(pick[int64](a, 0, 0, 2))},
			Move{Kind: "put", SKU: "A", WaitingLimit: new(int64(15)), LowAt: new(int64(2))},
			Move{Kind: "put", SKU: "a", OnHand: new(int64(1)), WaitingLimit: new(int64(8)), LowAt: new(int64(1))},
			Move{Kind: "put", SKU: "set", WaitingLimit: new(int64(8))})
	}
	return moves
}

func (a *Author) sku() string {
	if a.theme.terms && a.oneIn(4) {
		return "set"
	}
	return pick(a, "A", "A", "A", "A", "a", "a", "a", "b")
}

var (
	// Customers are those who order, each as likely as it is often named.
	Customers       = []string{"ann", "ann", "Ann", "bob"}
	scriptLocations = []string{"default", "default", "default", "north", "north", "north", "North", "North", "south"}
)

// location leaves the location out once in n times.
func (a *Author) location(n int) string {
	if !a.theme.locations || a.oneIn(n) {
		return ""
	}
	return pick(a, scriptLocations...)
}

func (a *Author) twoLocations() []string {
	first := pick(a, scriptLocations...)
	return []string{first, pick(a, only(scriptLocations, func(other string) bool { return other != first })...)}
}

// Move returns a random move.
func (a *Author) Move() Move {
	c := Move{Kind: pick(a, strings.Split(a.theme.kinds, ",")...)}
	if c.Kind == "repeat" && a.lastJoin.Kind == "" {
		c.Kind = "join"
	}
	if a.oneIn(2) {
		c.Key = a.name()
	}
	switch c.Kind {
	case "wait":
		c.Seconds = pick[int64](a, 1, 2, 3)
	case "release", "serve":
	case "join":
		a.place(&c)
		c.Kind, c.Lines, c.Locations, c.Wait = "place", c.Lines[:1], nil, pick[int64](a, 2, 6, 60, 60)
		if a.theme.carts && a.oneIn(2) {
			c.Ref = a.cartRef()
		}
		a.lastJoin = c
	case "repeat":
		c = a.lastJoin
		c.Wait = 0
	case "restock":
		c.Kind, c.Key, c.SKU, c.Location, c.Units = "adjust", a.name(), a.sku(), a.location(4), pick[int64](a, 1, 2, 3)
	case "schedule":
		now := a.model.Now
		c.Kind, c.SKU, c.Starts = "put", a.sku(), new(pick(a, 0, now-1, now+1, now+2, now+3))
	case "place":
		a.place(&c)
	case "hold", "unhold":
		a.cart(&c)
	case "erase":
		c.Key, c.Customer = "", pick(a, Customers...)
	case "pickup":
		a.place(&c)
		c.Kind, c.Locations = "place", a.twoLocations()[:1]
		c.Lines = []Line{{SKU: "A", Quantity: a.allThatIsFree("A", c.Locations[0])}}
	case "put":
		a.put(&c)
	case "lose":
		a.loseHeldUnits(&c)
	case "adjust":
		c.Key, c.SKU, c.Location, c.Units = a.name(), a.sku(), a.location(4), pick[int64](a, -5, -1, 0, 2, 4)
	case "transfer":
		route := a.twoLocations()
		c.Key, c.SKU, c.Location, c.To = a.name(), a.sku(), route[0], route[1]
		c.Units = pick(a, 1, 2, a.allThatIsFree(c.SKU, c.Location))
	case "delete":
		c.SKU, c.Location = a.sku(), a.location(3)
	case "put location":
		c.Key, c.Location = "", pick(a, scriptLocations...)
		c.Priority, c.Sells = sometimes[int64](a, 2, -1, 0, 1), sometimes(a, 2, true, true, false)
	case "delete location":
		c.Key, c.Location = "", pick(a, scriptLocations...)
	default:
		a.aimAtOrder(&c)
	}
	return c
}

// name returns a key or a reference. Some are left out, and some differ only in case.
func (a *Author) name() string {
	if a.oneIn(4) {
		return pick(a, "", "k", "K")
	}
	return strconv.Itoa(a.random.IntN(200))
}

func (a *Author) line() Line {
	line := Line{SKU: a.sku(), Quantity: pick[int64](a, 1, 1, 2, 3)}
	if a.theme.changes {
		line.Price = pick[int64](a, 0, 5)
	}
	return line
}

func (a *Author) place(c *Move) {
	c.Key, c.Ref = a.name(), pick(a, "", a.name())
	c.Customer, c.Seconds = pick(a, Customers...), pick[int64](a, 1, 3, 6, 60)
	c.Lines = listOf(pick(a, 1, 1, 2, 3), func(int) Line { return a.line() })
	if a.theme.lines && a.oneIn(5) {
		c.Wait = 6
	}
	if a.theme.locations && a.oneIn(4) {
		c.Locations = a.twoLocations()[:pick(a, 1, 2)]
	}
	if a.theme.carts {
		a.extras(c)
	}
}

// allThatIsFree is at least 1, and may be more than is available.
func (a *Author) allThatIsFree(sku, location string) int64 {
	if a.model.unstocked(sku) {
		return 1
	}
	return max(1, a.model.free(sku, location))
}

func (a *Author) put(c *Move) {
	now := a.model.Now
	c.SKU, c.Location = a.sku(), a.location(4)
	c.Expected, c.Limit = sometimes[int64](a, 8, 0, 4), sometimes[int64](a, 4, 0, 0, 2, 5)
	if !a.oneIn(5) {
		c.OnHand = new(pick[int64](a, 0, 1, 4, 9, 14))
	}
	if a.theme.counts && c.OnHand != nil && !a.oneIn(3) {
		c.AsOf = new(pick(a, now+1, now, now-1, now-1, now-2, now-3, now-5, now-9))
	}
	if !a.theme.terms {
		return
	}
	if a.theme.lines {
		c.WaitingLimit, c.LowAt = sometimes[int64](a, 8, 0, 4, 15, 15), sometimes[int64](a, 4, 0, 1, 3)
		c.OnHand = sometimes[int64](a, 2, 0, 1, 4)
	}
	c.Backorders, c.Tracked = sometimes[int64](a, 4, 0, 2, 6), sometimes(a, 6, true, true, false)
	c.Starts, c.Ends = sometimes(a, 10, 0, now, now+1), sometimes(a, 4, 0, 0, 0, 0, now+2)
	if c.SKU == "set" && a.oneIn(2) || a.oneIn(8) {
		parts := amountsOf(listOf(pick(a, 0, 1, 1, 2), func(int) Line { return Line{SKU: a.sku(), Quantity: 1} }))
		delete(parts, c.SKU)
		c.Components = linesOf(parts)
	}
}

// loseHeldUnits counts 0 at a level that a recent order holds, which then owes its units.
func (a *Author) loseHeldUnits(c *Move) {
	c.Kind, c.SKU, c.Location, c.OnHand = "put", "A", "default", new(int64(0))
	for _, o := range a.model.orders {
		for _, hold := range o.holds[c.SKU] {
			c.Location = hold.location
		}
	}
}

// suitableStatuses are those in which a kind of move is likely to succeed.
var suitableStatuses = map[string][]string{
	"start-payment": {"created"}, "extend": {"created", "paying"}, "pay": {"created", "paying", "expired"},
	"ship": {"paid"}, "complete": {"shipped"}, "cancel": {"waiting", "created", "paying", "paid"},
	"amend": {"created", "paying", "paid"}, "shipment": {"paid"}, "return": {"paid", "shipped", "completed"},
	"void": {"paid", "shipped"},
}

func (a *Author) aimAtOrder(c *Move) {
	orders := a.model.orders
	suitable := only(orders, func(o *modelOrder) bool { return o.is(suitableStatuses[c.Kind]...) })
	if c.Kind == "void" {
		suitable = only(suitable, func(o *modelOrder) bool { return len(o.shipments) > 0 })
	}
	if len(suitable) == 0 || a.oneIn(5) {
		suitable = orders
	}
	o := &modelOrder{version: 1, lines: []Line{a.line()}}
	if len(suitable) > 0 {
		o = pick(a, suitable[max(0, len(suitable)-3):]...)
	}
	c.Order = slices.Index(orders, o) + 1
	switch c.Kind {
	case "extend":
		c.Seconds = pick[int64](a, 1, 2, 9)
	case "pay":
		c.PaymentRef, c.Insist = pick(a, "", "p", "P"), !a.oneIn(3)
		if a.theme.changes {
			c.Total = sometimes(a, 3, o.total(), o.total(), 5)
		}
	case "cancel":
		c.Insist = a.oneIn(2)
	case "amend":
		a.amend(c, o)
	case "shipment":
		a.parcel(c, o.unshipped(), o.shipments)
		c.Tracking = pick(a, "", "t", "T")
	case "return":
		a.parcel(c, unitsIn(o.shipments).beyond(unitsIn(o.returns)), o.returns)
		c.Insist = !a.oneIn(4)
	}
	if a.theme.carts {
		a.aimWithExtras(c, o)
	}
}

func (a *Author) amend(c *Move, o *modelOrder) {
	c.Version = o.version
	if a.oneIn(8) {
		c.Version = 1
	}
	if a.theme.locations && a.oneIn(3) {
		c.Locations = a.twoLocations()[:pick(a, 0, 1, 2)]
		if a.oneIn(2) {
			return
		}
	}
	c.Lines = slices.Clone(o.lines)
	i := a.random.IntN(len(c.Lines))
	switch pick(a, "add", "swap", "drop", "resize", "resize", "keep what has shipped") {
	case "add":
		c.Lines = append(c.Lines, a.line())
	case "swap":
		c.Lines[i] = a.line()
	case "drop":
		c.Lines = slices.Delete(c.Lines, i, i+1)
	case "resize":
		c.Lines[i].Quantity = pick[int64](a, 1, 2, 4, 6)
	default:
		c.Lines = linesOf(unitsIn(o.shipments))
	}
	if len(c.Lines) == 0 {
		c.Lines = o.lines
	}
}

// parcel mostly takes some of the remaining units, and otherwise repeats an earlier parcel or takes any.
func (a *Author) parcel(c *Move, remaining amounts, earlier []*modelParcel) {
	c.Ref, c.Location = pick(a, "r", "R", "1", "2", "3", "4"), pick(a, "", a.location(3))
	named := only(earlier, func(p *modelParcel) bool { return p.ref != "" })
	switch {
	case len(named) > 0 && a.oneIn(4):
		p := pick(a, named...)
		c.Ref, c.Location, c.Lines = p.ref, p.location, linesOf(p.units)
	case len(remaining) == 0 || a.oneIn(8):
		c.Lines = []Line{a.line()}
	default:
		c.Lines = listOf(pick(a, 1, 1, 2), func(int) Line {
			sku := pick(a, namesIn(remaining)...)
			return Line{SKU: sku, Quantity: pick(a, 1, 1, remaining[sku])}
		})
	}
}
