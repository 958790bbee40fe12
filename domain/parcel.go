package domain

import (
	"cmp"
	"fmt"
)

// A parcel is what a request for a shipment and one for a return have in common.
type parcel struct {
	ref      string
	units    []Units // once for each SKU
	location string  // empty if none was named
	version  int64   // the expected one
}

func newParcel(ref string, lines []Units, location string, version int64) (parcel, error) {
	if len(lines) == 0 || len(lines) > MaxLines {
		return parcel{}, Invalid("lines must hold 1 to %d entries", MaxLines)
	}
	ref, refErr := CleanName("ref", ref)
	units, linesErr := cleanUnits("lines", lines, MaxLines*MaxQuantity)
	location, locationErr := cleanOptionalName("location", location)
	p := parcel{ref: ref, units: sumUnits(units), location: location, version: version}
	return p, cmp.Or(refErr, linesErr, locationErr, checkExpectedVersion(version))
}

func (p *parcel) payload() digest {
	return digest{}.text(p.ref).units(sortedUnits(p.units)).text(p.location)
}

func (*parcel) need(*Ledger, *Order, *Keys) {}

// size allows for a level at the named location, and for the tracking or the reason.
func (p *parcel) size(_ *Ledger, o *Order) int {
	size := MaxReasonBytes + 2*len(p.ref)
	if o != nil && p.location != "" {
		for _, u := range withComponents(p.units, o.Bundles) {
			size += 2 * levelSize(u.SKU, p.location) // The first other level makes a document of the default one.
		}
	}
	return size
}

func (p *parcel) matches(lines []LocatedUnits, location string) bool {
	return p.location == location && sameUnits(p.units, unitsOfLocated(lines))
}

func (p *parcel) refReused(o *Order) error {
	return o.refuseWith(ExternalRefReused,
		"this ref was used in the order with other contents: repeat that request unchanged, or send a new ref")
}

// check refuses a new parcel that is for another version, or has more than the remaining units.
func (p *parcel) check(l *Ledger, o *Order, remaining []Units, action string) error {
	if err := cmp.Or(o.checkVersion(p.version), l.directory.present().check(p.location)); err != nil {
		return err
	}
	if excesses := excessesOver(remaining, p.units); excesses != nil {
		detail := fmt.Sprintf("the order has fewer units left to be %s: send no more than remain", action)
		return o.addToRefusal(&Refusal{Code: QuantityExceeded, Remaining: excesses, Detail: detail})
	}
	return nil
}
