package contract

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"
)

// A field that no sample sets could be dropped by a store unnoticed.
func TestTheSamplesSetEveryField(t *testing.T) {
	c, set := format2Change(), map[string]bool{}
	for _, records := range []any{c.NewOrders, c.Items, c.Tallies, c.Receipts, c.Events, c.Documents} {
		noteFields(reflect.ValueOf(records), reflect.TypeOf(records).Elem().Name(), set)
	}
	for _, path := range slices.Sorted(maps.Keys(set)) {
		if !set[path] {
			t.Errorf("no sample sets %s: add it to format2Change", path)
		}
	}
	equal(t, "a field deep inside a record is seen", set["Order.Shipments.Components.Location"], true)
}

func noteFields(v reflect.Value, path string, set map[string]bool) {
	set[path] = set[path] || !v.IsZero()
	switch {
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			noteFields(v.Index(i), path, set)
		}
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for field, value := range v.Fields() {
			noteFields(value, path+"."+field.Name, set)
		}
	}
}
