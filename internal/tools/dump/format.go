// Package dump copies a whole store to and from JSON Lines, in bounded memory.
// The format is the same for every backend, and docs/backup.md describes it.
package dump

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/orderd/orderd/domain"
	"github.com/orderd/orderd/internal/serving/apikey"
	"github.com/orderd/orderd/internal/serving/webhook"
	"github.com/orderd/orderd/internal/storage/record"
)

const (
	// format only adds to the earlier ones, so one reader serves them all.
	format = domain.Format

	// maxLineBytes allows for a record that fills a commit, since JSON takes up to six bytes for one.
	maxLineBytes = 8 * domain.MaxChangeSize
)

// The types in this file and in package record are the format. They repeat the
// domain's on purpose, so that a change to those cannot change what is written.

// A line has exactly one member.
type line struct {
	Header   *header        `json:"orderd_dump,omitzero"`
	Tenant   *tenant        `json:"tenant,omitzero"`
	Item     *record.Item   `json:"item,omitzero"`
	Document *document      `json:"document,omitzero"`
	Order    *record.Order  `json:"order,omitzero"`
	Tally    *tally         `json:"tally,omitzero"`
	Receipt  *receipt       `json:"receipt,omitzero"`
	Event    *record.Event  `json:"event,omitzero"`
	Annex    *document      `json:"annex,omitzero"`
	Key      *apikey.Record `json:"key,omitzero"`
	End      *trailer       `json:"end,omitzero"`
}

type header struct {
	Format  int       `json:"format"`
	TakenAt time.Time `json:"taken_at"`
}

// A tenant owns the records up to the next one.
type tenant struct {
	Name         string       `json:"name"`
	LastEvent    uint64       `json:"last_event"`
	TrimmedEvent uint64       `json:"trimmed_event,omitzero"`
	TrimmedStamp record.Stamp `json:"trimmed_stamp,omitzero"`
}

// annexKind is the one kind that is dumped from a tenant's annex.
const annexKind = webhook.Kind

// A document is of one of [domain.DocumentKinds], or of annexKind, whose names are text and whose values are JSON.
type document struct {
	Kind  domain.Kind    `json:"kind"`
	Name  string         `json:"name"`
	Value jsontext.Value `json:"value"`
}

type tally struct {
	SKU        string `json:"sku"`
	CustomerID string `json:"customer_id"`
	LimitSince uint64 `json:"limit_since"`
	Units      int64  `json:"units"`
}

type receipt struct {
	Key         record.ID     `json:"key"`
	Fingerprint record.Digest `json:"fingerprint"`
	OrderID     record.ID     `json:"order_id,omitzero"`
	OrderSeq    uint64        `json:"order_seq,omitzero"`
	SKU         string        `json:"sku,omitzero"`
	ExpiresAt   record.Time   `json:"expires_at,omitzero"`
}

type trailer struct {
	Counts Counts `json:"counts"`

	// SHA256 covers the lines before this one, each without the white space around it and with one line feed after it.
	SHA256 record.Digest `json:"sha256"`
}

// Counts say how many records of each kind a dump holds.
type Counts struct {
	Tenants   int `json:"tenants"`
	Items     int `json:"items"`
	Orders    int `json:"orders"`
	Tallies   int `json:"tallies"`
	Receipts  int `json:"receipts"`
	Events    int `json:"events"`
	Documents int `json:"documents"`
	Webhooks  int `json:"webhooks,omitzero"`
	Keys      int `json:"keys,omitzero"`
}

func (c *Counts) count(l *line) {
	switch {
	case l.Tenant != nil:
		c.Tenants++
	case l.Item != nil:
		c.Items++
	case l.Document != nil:
		c.Documents++
	case l.Order != nil:
		c.Orders++
	case l.Tally != nil:
		c.Tallies++
	case l.Receipt != nil:
		c.Receipts++
	case l.Event != nil:
		c.Events++
	case l.Annex != nil:
		c.Webhooks++
	case l.Key != nil:
		c.Keys++
	}
}

func (c Counts) String() string {
	text := fmt.Sprintf("%d tenant(s), %d items, %d orders, %d customer counts, %d receipts, %d events",
		c.Tenants, c.Items, c.Orders, c.Tallies, c.Receipts, c.Events)
	if c.Documents > 0 {
		text += fmt.Sprintf(", %d documents", c.Documents)
	}
	if c.Webhooks > 0 {
		text += fmt.Sprintf(", %d webhooks", c.Webhooks)
	}
	if c.Keys > 0 {
		text += fmt.Sprintf(", %d keys", c.Keys)
	}
	return text
}
