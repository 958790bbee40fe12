package domain

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Claim is an order's place in a queue for units that it has yet to be given. A SKU has one queue of
// backorders, and one of waiting orders for each quantity, so that freed units meet only claims that they can serve.
type Claim struct {
	SKU      string
	Quantity int64 // of a waiting order; 0 for a backorder

	Seq  uint64 // the event by which the order joined the line, or last backordered more
	Draw uint64 // the number of the draw that it joined, if any
	Rank uint64 // in that draw

	Order OrderID
	At    int64 // when it joined a running sale, in milliseconds since 1970
}

// A claim's name is its queue and then its place, in hexadecimal, so that byte order is the order of service.
const (
	backorderQueues = "b"
	waitingQueues   = "w"

	seqDigits  = 14
	rankDigits = 16
)

func queueName(sku string, quantity int64) string {
	if quantity == 0 {
		return backorderQueues + sku + "\x00"
	}
	return fmt.Sprintf("%s%s\x00%02x\x00", waitingQueues, sku, quantity)
}

// cohort is the event since which the claim, or the draw that it is in, has been in its queue.
func (c *Claim) cohort() uint64 {
	if c.Draw != 0 {
		return c.Draw
	}
	return c.Seq
}

func (c *Claim) placeName() string {
	if c.Draw == 0 {
		return fmt.Sprintf("%014x", c.Seq)
	}
	return fmt.Sprintf("%014x%016x%014x", c.Draw, c.Rank, c.Seq)
}

// Key returns that of the claim's document.
func (c *Claim) Key() DocumentKey {
	return DocumentKey{Kind: ClaimKind, Name: queueName(c.SKU, c.Quantity) + c.placeName()}
}

// A claimValue is what a claim's name does not say: the order's ID, and then its At unless that is 0.
// A million may wait, so it is packed, and JSON has it as one string.
type claimValue []byte

func (c *Claim) value() claimValue {
	value := append(make(claimValue, 0, len(c.Order)+binary.MaxVarintLen64), c.Order[:]...)
	if c.At != 0 {
		value = binary.AppendUvarint(value, uint64(c.At))
	}
	return value
}

func (c *Claim) encode(key DocumentKey) Document { return encodeDocument(key, new(c.value())) }

// ReadClaim decodes a document of [ClaimKind].
func ReadClaim(d Document) (Claim, error) {
	value, err := decodeDocument[claimValue](d)
	if err != nil {
		return Claim{}, err
	}
	c := claimNamed(d.Name)
	at, _ := binary.Uvarint((*value)[copy(c.Order[:], *value):])
	c.At = int64(at)
	if !bytes.Equal(c.value(), *value) || c.Seq == 0 || c.Seq>>(4*seqDigits) != 0 || c.Key() != d.DocumentKey {
		return Claim{}, fmt.Errorf("the %s document %q names no place or no order", d.Kind, d.Name)
	}
	return c, nil
}

// claimNamed reads what it can. A name that is malformed does not come out of [Claim.Key] again.
func claimNamed(name string) (c Claim) {
	number := func(digits string) uint64 {
		n, _ := strconv.ParseUint(digits, 16, 64)
		return n
	}
	sku, place, _ := strings.Cut(name[min(1, len(name)):], "\x00")
	c.SKU = sku
	if quantity, rest, waits := strings.Cut(place, "\x00"); waits {
		c.Quantity, place = int64(number(quantity)), rest
	}
	if len(place) > seqDigits+rankDigits {
		c.Draw, c.Rank = number(place[:seqDigits]), number(place[seqDigits:seqDigits+rankDigits])
		place = place[seqDigits+rankDigits:]
	}
	c.Seq = number(place)
	return c
}

func checkClaim(d Document) error {
	c, err := ReadClaim(d)
	if err != nil {
		return err
	}
	if c.Quantity > MaxWaitingQuantity || c.Quantity == 0 && c.Draw != 0 {
		return errors.New("there is no such queue")
	}
	return checkStoredName("sku", c.SKU)
}

// Backorders returns the range of the claims of all backorders, from after the one that has the given name.
func Backorders(after string, limit int) Range {
	return Range{Kind: ClaimKind, From: max(backorderQueues, after+"\x00"), To: waitingQueues, Limit: limit}
}
