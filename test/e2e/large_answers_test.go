package e2e_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/orderd/orderd/client"
	"github.com/orderd/orderd/internal/testkit/httpcall"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

// placeLargestOrder ships an order in as many parcels as it can have, which takes it to about 900 KB.
func placeLargestOrder(t *testing.T, orderd *client.Client, ref string) (id string) {
	const skus, parcels = 50, 100
	var stock []client.StockRequest
	request := client.OrderRequest{CustomerID: "c", ExternalRef: ref}
	parcel := client.ShipmentRequest{Tracking: strings.Repeat("t", 1024)}
	for i := range skus {
		sku := fmt.Sprintf("%0128d", i)
		stock = append(stock, client.StockRequest{SKU: sku, OnHand: new(int64(parcels))})
		request.Lines = append(request.Lines, client.Line{SKU: sku, Quantity: parcels})
		parcel.Lines = append(parcel.Lines, client.Units{SKU: sku, Quantity: 1})
	}
	orPanic(orderd.SetStocks(t.Context(), stock))
	id = orPanic(orderd.PlaceOrder(t.Context(), request)).ID
	orPanic(orderd.Pay(t.Context(), id, client.PayRequest{}))
	for i := range parcels {
		parcel.Ref = strconv.Itoa(i)
		orPanic(orderd.AddShipment(t.Context(), id, parcel))
	}
	return id
}

func TestSmallRequestsForALargeOrderStayUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	server, api := startCapped(t, newEmbeddedStore(t)...)
	orderd := orPanic(client.New(api.url, client.Options{}))
	path := "/v1/orders/" + placeLargestOrder(t, orderd, "r")

	// Each entry is refused with the large order. The client sends again those that are cut off.
	clash := client.OrderRequest{CustomerID: "c", ExternalRef: "r", Lines: []client.Line{{SKU: "A", Quantity: 1}}}
	clashes := slices.Repeat([]client.OrderRequest{clash}, 25)
	for i, result := range orPanic(orderd.PlaceOrders(t.Context(), clashes)) {
		if result.Refusal == nil || result.Refusal.Order == nil || len(result.Refusal.Order.Shipments) != 100 {
			t.Fatalf("entry %d has the status %d, and not the order", i, result.Status)
		}
	}

	batch := `{"orders": [` + strings.Repeat(","+orderBody("c", "A", 1, `, "external_ref": "r"`), 1000)[1:] + `]}`
	answer, err := httpcall.UsualClient.Post(api.url+"/v1/orders/batch", "application/json", strings.NewReader(batch))
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if cut := strings.Count(string(orPanic(io.ReadAll(answer.Body))), "answers have passed 16 MiB"); cut < 900 || cut > 990 {
		t.Errorf("the batch got %d, and %d of its entries were cut off", answer.StatusCode, cut)
	}
	wantPeakBelow(t, 300, server, "one batch") // Of that, the store's own buffers take about 200.

	// These callers read no more than the head of their answers.
	for _, flood := range []struct {
		route, body string
		callers     int
	}{
		{"POST /v1/orders/batch", batch, 12},
		{"GET " + path, "", 400},
	} {
		var readers []*bufio.Reader
		for range flood.callers {
			conn := dial(t, strings.TrimPrefix(api.url, "http://"))
			const head = "%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
			orPanic(fmt.Fprintf(conn, head, flood.route, len(flood.body), flood.body))
			readers = append(readers, bufio.NewReader(conn))
		}
		for _, reader := range readers {
			head, err := reader.ReadString('\n')
			if !strings.Contains(head, " 200 ") && !strings.Contains(head, " 503 ") {
				t.Fatalf("%s got %q, %v", flood.route, head, err)
			}
		}
		wantPeakBelow(t, 450, server, flood.route)
	}
}

func wantPeakBelow(t *testing.T, limitMiB int, server *testbed.Process, after string) {
	_, peak, _ := strings.Cut(string(orPanic(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID())))), "VmHWM:")
	mib := orPanic(strconv.Atoi(strings.Fields(peak)[0])) >> 10
	t.Logf("after %s, the peak is %d MiB", after, mib)
	if mib >= limitMiB {
		t.Errorf("want less than %d MiB", limitMiB)
	}
}
