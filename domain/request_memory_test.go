package domain

import (
	"reflect"
	"testing"
	"time"
)

// A command waits in a queue after its caller may have given up, and gone on to reuse the request.
func TestACommandSharesNoMemoryWithItsRequest(t *testing.T) {
	id, n := orderIDForKey("t", "k"), func(v int64) *int64 { return &v }
	for name, newRequest := range map[string]func() any{
		"an order": func() any {
			return OrderRequest{
				Key: "new", CustomerID: "c", Lines: linesIn("A:1"), Metadata: map[string]string{"k": "v"},
				Charges:     []Charge{{"tax", 1}},
				HoldSeconds: n(5), RiskLevel: n(2), WaitSeconds: n(9), Locations: []string{}, // One that waits can name none.
			}
		},
		"a count": func() any {
			return StockRequest{
				SKU: "B", OnHand: n(7), ExpectedOnHand: n(9), LimitPerCustomer: n(2), BackorderLimit: n(3), Tracked: new(true),
				Components: new(unitsIn("A:1")), AsOf: new(epoch), SaleStartsAt: new(epoch), SaleEndsAt: new(epoch.Add(time.Hour)),
				Name: new("name"), WaitingLimit: n(4), LowStockAt: n(1),
			}
		},
		"a location": func() any { return LocationRequest{ID: "north", Priority: n(7), Sells: new(false)} },
		"a payment":  func() any { return StepRequest{OrderID: orderIDForKey("t", "unpaid"), Step: Pay, ExpectedTotal: n(0)} },
		"an amendment": func() any {
			return AmendmentRequest{
				OrderID: id, ExpectedVersion: 3, Lines: linesIn("A:3"), Locations: []string{"default"},
				Charges: []Charge{{"tax", 1}}, Metadata: map[string]string{"k": "v"},
			}
		},
		"a shipment": func() any { return ShipmentRequest{OrderID: id, Ref: "new", Lines: unitsIn("A:1")} },
		"a return":   func() any { return ReturnRequest{OrderID: id, Ref: "new", Lines: unitsIn("A:1"), Restock: true} },
	} {
		t.Run(name, func(t *testing.T) {
			changeAfter := func(meddle func(request any)) Change {
				s := newChain(t, "A:9 B:9")
				s.must(orderOf("unpaid", 1).Command("t"))
				s.must(ShipmentRequest{OrderID: s.orderIn(Paid).ID, Ref: "r", Lines: unitsIn("A:1")}.Command())
				request := newRequest()
				command, err := commandOf(request)
				if !reflect.DeepEqual(request, newRequest()) {
					t.Errorf("checking the request changed it to %+v", request)
				}
				meddle(request)
				s.must(command, err)
				return s.Change()
			}
			want := changeAfter(func(any) {})
			if got := changeAfter(func(request any) { overwrite(t, reflect.ValueOf(request)) }); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v,\nwant %+v", got, want)
			}
		})
	}
}

func commandOf(request any) (Command, error) {
	if order, ok := request.(OrderRequest); ok {
		return order.Command("t")
	}
	return request.(interface{ Command() (Command, error) }).Command()
}

// overwrite changes all that a value points to. A nil field fails the test, so that a new one cannot be forgotten.
func overwrite(t *testing.T, v reflect.Value) {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		t.Errorf("the request leaves a field of type %s nil", v.Type())
	case kind == reflect.Pointer:
		overwrite(t, v.Elem())
	case kind == reflect.Map:
		v.Clear()
	case kind == reflect.Slice:
		for i := range v.Len() {
			overwrite(t, v.Index(i))
		}
	case kind == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for _, field := range v.Fields() {
			overwrite(t, field)
		}
	case !v.CanSet():
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case kind == reflect.Int64:
		v.SetInt(v.Int() + 1)
	default:
		v.SetZero()
	}
}
