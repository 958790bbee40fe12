package mysql_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/orderd/orderd/app"
	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/storage/breaker"
	"github.com/orderd/orderd/internal/testkit/testbed"
)

func testRowTooLargeIsRefusedAlone(t *testing.T, s *site, _ *testbed.MySQLServer) {
	s.exec("SET GLOBAL max_allowed_packet = 1048576")
	defer s.exec("SET GLOBAL max_allowed_packet = DEFAULT")
	serve := func() *app.Service {
		service, err := app.New(t.Context(), breaker.Store(s.open()), app.Options{})
		must(t, err)
		t.Cleanup(service.Close)
		return service
	}
	service := serve()

	// Each quote takes four bytes in a statement, and each line's bundle repeats the same components.
	name := func(i int) string { return fmt.Sprintf("%03d%s", i, strings.Repeat(`"`, 125)) }
	var components []domain.Units
	var items []domain.StockRequest
	large := domain.OrderRequest{Key: "large", CustomerID: "c"}
	for i := range 120 {
		item := domain.StockRequest{SKU: name(i), OnHand: new(int64(1000))}
		if i < domain.MaxComponents {
			components = append(components, domain.Units{SKU: item.SKU, Quantity: 1})
		} else {
			item.Components = &components
			large.Lines = append(large.Lines, domain.Line{SKU: item.SKU, Quantity: 1})
		}
		items = append(items, item)
	}
	_, err := service.SetStocks(t.Context(), tenant, items)
	must(t, err)

	for round := range 5 { // The later rounds fail often enough in a row to open a breaker.
		small := func(key string) domain.OrderRequest {
			return domain.OrderRequest{Key: fmt.Sprint(key, round), CustomerID: "c", Lines: large.Lines[:1]}
		}
		answers, err := service.PlaceOrders(t.Context(), tenant, []domain.OrderRequest{small("a"), large, small("b")})
		must(t, errors.Join(err, answers[0].Err, answers[2].Err))
		for range round {
			_, answers[1].Err = service.PlaceOrder(t.Context(), tenant, large)
		}
		refusal, ok := errors.AsType[*domain.Refusal](answers[1].Err)
		if !ok || !strings.Contains(refusal.Detail, "max_allowed_packet") || errors.Is(answers[1].Err, app.ErrUnavailable) {
			t.Fatalf("the large order gives %v", answers[1].Err)
		}
	}
	s.await("SELECT COUNT(*) FROM {}_orders", "10")

	s.exec("SET GLOBAL max_allowed_packet = 8388608")
	_, err = serve().PlaceOrder(t.Context(), tenant, large)
	must(t, err)
}
