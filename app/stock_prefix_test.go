package app

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/orderd/orderd/domain"
)

func TestAPrefixInAnyCaseListsWhatAScanWould(t *testing.T) {
	s := start(t, &riggedStore{}, Options{})
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("aAkK\u212aéÉ-") // U+212A is a third way to write K.
	word := func(most int) string {
		runes := make([]rune, 1+random.IntN(most))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	skus := []string{"A"}
	for range 400 {
		skus = append(skus, word(4))
		if _, err := s.SetStock(t.Context(), tenant, domain.StockRequest{SKU: skus[len(skus)-1], OnHand: new(int64)}); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(skus)
	skus = slices.Compact(skus)

	for range 200 {
		filter := StockFilter{Prefix: word(3), IgnoreCase: random.IntN(4) > 0}
		want := slices.DeleteFunc(slices.Clone(skus), func(sku string) bool {
			start := string([]rune(sku)[:min(utf8.RuneCountInString(sku), utf8.RuneCountInString(filter.Prefix))])
			return start != filter.Prefix && (!filter.IgnoreCase || !strings.EqualFold(start, filter.Prefix))
		})
		if got := listSKUs(t, s, filter, 1+random.IntN(5)); !slices.Equal(got, want) {
			t.Fatalf("%+v lists %q, want %q", filter, got, want)
		}
	}
}

func listSKUs(t *testing.T, s *Service, filter StockFilter, limit int) (skus []string) {
	for request := (PageRequest{Limit: limit}); ; {
		page, err := s.Stocks(t.Context(), tenant, filter, request)
		if err != nil {
			t.Fatal(err)
		}
		for _, stock := range page.Items {
			skus = append(skus, stock.Item.SKU)
		}
		if request.Cursor = page.NextCursor; request.Cursor == "" {
			return skus
		}
	}
}
