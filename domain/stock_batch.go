package domain

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// ShareKey gives each request that has no idempotency key one that follows from the key of its batch. A request is
// known by its level and not by its place, so a batch may be sent again in another order, or without what is done.
func ShareKey(key string, requests []StockRequest) error {
	if err := checkKey(key); err != nil || key == "" {
		return err
	}
	type level struct{ sku, location string }
	earlier := map[level]int{}
	for i, r := range requests {
		if r.Key != "" {
			continue
		}
		at := level{strings.TrimSpace(r.SKU), strings.TrimSpace(r.Location)}
		requests[i].Key = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", key, at.location, earlier[at])))
		earlier[at]++
	}
	return nil
}
