package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/adapters/memory"
)

func TestEveryLongListNeedsRoomAndGivesItBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := serve(t, memory.New())
		succeed(t, a, http.MethodPut, "/v1/stock/A", `{"on_hand": 5}`)
		order := place(t, a, "k", `{"sku": "A", "quantity": 1}`)
		records := (&call{api: a, tenant: keylessTenant}).budget().records
		for _, path := range []string{"/v1/orders?limit=1000", order + "/events", "/v1/stock", "/v1/stock?sku=A", "/v1/stock/A/movements"} {
			succeed(t, a, http.MethodGet, path, "")
			if !records.TryAcquire(recordBudget) {
				t.Fatalf("%s kept its room", path)
			}
			if got := exchange(a, http.MethodGet, path, "k", ""); !strings.Contains(got.Body.String(), `"code":"overloaded"`) {
				t.Errorf("without room, %s answered %d", path, got.Code)
			}
			records.Release(recordBudget)
		}
	})
}

func TestAPageOfVeryLargeOrdersEndsEarlyAndLosesNone(t *testing.T) {
	a := serve(t, memory.New())
	succeed(t, a, http.MethodPut, "/v1/locations/north", "")
	var items, lines []string
	for i := range 500 {
		items = append(items, fmt.Sprintf(`{"sku": "%0128d", "location": "north", "on_hand": 99}`, i))
		lines = append(lines, fmt.Sprintf(`{"sku": "%0128d", "quantity": 1}`, i))
	}
	succeed(t, a, http.MethodPost, "/v1/stock/batch", `{"items": [`+strings.Join(items, ",")+`]}`)
	const orders = ordersPerRead + 1
	for i := range orders {
		place(t, a, fmt.Sprint(i), strings.Join(lines, ","))
	}
	var sizes []int
	for cursor := ""; len(sizes) == 0 || cursor != ""; {
		var page struct {
			Items      []jsontext.Value `json:"items"`
			NextCursor string           `json:"next_cursor"`
		}
		body := succeed(t, a, http.MethodGet, fmt.Sprintf("/v1/orders?limit=%d&cursor=%s", orders, cursor), "")
		if err := json.Unmarshal([]byte(body), &page); err != nil {
			t.Fatal(err)
		}
		sizes, cursor = append(sizes, len(page.Items)), page.NextCursor
	}
	if got, want := fmt.Sprint(sizes), fmt.Sprint([]int{ordersPerRead, 1}); got != want {
		t.Errorf("got pages of %s, want %s", got, want)
	}
}

func TestOnlyAWriteIsInDoubtWhenItsAnswerHasNoRoom(t *testing.T) {
	a := serve(t, memory.New())
	location := strings.Repeat("x", 128)
	succeed(t, a, http.MethodPut, "/v1/locations/"+location, "")
	succeed(t, a, http.MethodPut, "/v1/stock/A", `{"on_hand": 9, "location": "`+location+`"}`)
	(&call{api: a, tenant: keylessTenant}).budget().answerBytes.TryAcquire(answerBudget)
	batch := `{"items": [` + strings.Repeat(`{"sku": "A", "on_hand": 9},`, 300) + `{"sku": "A", "on_hand": 9}]}`
	for path, want := range map[string]string{"/v1/stock/preview": "overloaded", "/v1/stock/batch": "unavailable"} {
		if got := exchange(a, http.MethodPost, path, "again", batch); fieldOf(got, "code") != want {
			t.Errorf("%s got %d, want %s: %.200s", path, got.Code, want, got.Body)
		}
	}
}
