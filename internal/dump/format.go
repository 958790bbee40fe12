// Package dump copies a whole store to and from JSON Lines, in bounded memory.
// The format is the same for every backend, and docs/backup.md describes it.
package dump

import (
	"encoding/hex"
	"fmt"
	"time"
)

const (
	format = 1

	// maxLineBytes is about five times the largest record.
	maxLineBytes = 1 << 20
)

// The types in this file are the format. They repeat the domain's on purpose, so
// that a change to those cannot change what is written.

// A line has exactly one member.
type line struct {
	Header  *header  `json:"orderd_dump,omitzero"`
	Tenant  *tenant  `json:"tenant,omitzero"`
	Item    *item    `json:"item,omitzero"`
	Order   *order   `json:"order,omitzero"`
	Tally   *tally   `json:"tally,omitzero"`
	Receipt *receipt `json:"receipt,omitzero"`
	Event   *event   `json:"event,omitzero"`
	End     *trailer `json:"end,omitzero"`
}

type header struct {
	Format  int       `json:"format"`
	TakenAt time.Time `json:"taken_at"`
}

// A tenant owns the records up to the next one.
type tenant struct {
	Name         string `json:"name"`
	LastEvent    uint64 `json:"last_event"`
	TrimmedEvent uint64 `json:"trimmed_event,omitzero"`
	TrimmedStamp stamp  `json:"trimmed_stamp,omitzero"`
}

type item struct {
	SKU              string `json:"sku"`
	OnHand           int64  `json:"on_hand"`
	Reserved         int64  `json:"reserved"`
	LimitPerCustomer int64  `json:"limit_per_customer,omitzero"`
	LimitSince       uint64 `json:"limit_since,omitzero"`
	Since            uint64 `json:"since"`
	TrimmedOnHand    int64  `json:"trimmed_on_hand,omitzero"`
	TrimmedReserved  int64  `json:"trimmed_reserved,omitzero"`
}

type order struct {
	ID          id                `json:"id"`
	Seq         uint64            `json:"seq"`
	CustomerID  string            `json:"customer_id"`
	ExternalRef string            `json:"external_ref,omitzero"`
	Lines       []orderedLine     `json:"lines"`
	Currency    string            `json:"currency,omitzero"`
	Metadata    map[string]string `json:"metadata,omitempty"`
	HoldSeconds int64             `json:"hold_seconds"`
	RiskLevel   int64             `json:"risk_level,omitzero"`
	Status      string            `json:"status"`
	Version     int64             `json:"version"`
	CreatedAt   time.Time         `json:"created_at"`
	UpdatedAt   time.Time         `json:"updated_at"`
	ExpiresAt   time.Time         `json:"expires_at,omitzero"`
	PaidAt      time.Time         `json:"paid_at,omitzero"`
	PaymentRef  string            `json:"payment_ref,omitzero"`
}

type orderedLine struct {
	SKU        string `json:"sku"`
	Quantity   int64  `json:"quantity"`
	UnitPrice  int64  `json:"unit_price,omitzero"`
	LimitSince uint64 `json:"limit_since,omitzero"`
}

type tally struct {
	SKU        string `json:"sku"`
	CustomerID string `json:"customer_id"`
	LimitSince uint64 `json:"limit_since"`
	Units      int64  `json:"units"`
}

type receipt struct {
	Key         id        `json:"key"`
	Fingerprint digest    `json:"fingerprint"`
	OrderID     id        `json:"order_id,omitzero"`
	OrderSeq    uint64    `json:"order_seq,omitzero"`
	SKU         string    `json:"sku,omitzero"`
	ExpiresAt   time.Time `json:"expires_at,omitzero"`
}

type event struct {
	Seq          uint64    `json:"seq"`
	Stamp        stamp     `json:"stamp"`
	Type         string    `json:"type"`
	At           time.Time `json:"at"`
	Reason       string    `json:"reason,omitzero"`
	Stock        []delta   `json:"stock,omitempty"`
	OrderID      id        `json:"order_id,omitzero"`
	OrderVersion int64     `json:"order_version,omitzero"`
	CustomerID   string    `json:"customer_id,omitzero"`
	ExternalRef  string    `json:"external_ref,omitzero"`
}

type delta struct {
	SKU      string `json:"sku"`
	OnHand   int64  `json:"on_hand_delta"`
	Reserved int64  `json:"reserved_delta"`
}

type trailer struct {
	Counts Counts `json:"counts"`

	// SHA256 covers the lines before this one, each without the white space around it and with one line feed after it.
	SHA256 digest `json:"sha256"`
}

// Counts say how many records of each kind a dump holds.
type Counts struct {
	Tenants  int `json:"tenants"`
	Items    int `json:"items"`
	Orders   int `json:"orders"`
	Tallies  int `json:"tallies"`
	Receipts int `json:"receipts"`
	Events   int `json:"events"`
}

func (c Counts) String() string {
	return fmt.Sprintf("%d tenant(s), %d items, %d orders, %d customer counts, %d receipts, %d events",
		c.Tenants, c.Items, c.Orders, c.Tallies, c.Receipts, c.Events)
}

// Bytes are written in hexadecimal. So are stamps, whose 64 bits many JSON readers would round.
type (
	stamp  [8]byte
	id     [16]byte
	digest [32]byte
)

func (s stamp) MarshalText() ([]byte, error)  { return hex.AppendEncode(nil, s[:]), nil }
func (i id) MarshalText() ([]byte, error)     { return hex.AppendEncode(nil, i[:]), nil }
func (d digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

func (s *stamp) UnmarshalText(text []byte) error  { return decodeHex(s[:], text) }
func (i *id) UnmarshalText(text []byte) error     { return decodeHex(i[:], text) }
func (d *digest) UnmarshalText(text []byte) error { return decodeHex(d[:], text) }

func decodeHex(into, text []byte) error {
	if len(text) != 2*len(into) {
		return fmt.Errorf("want %d hexadecimal digits", 2*len(into))
	}
	_, err := hex.Decode(into, text)
	return err
}
