package domain

import (
	"cmp"
	"fmt"
	"slices"
)

// A Charge is a part of an order's total that is on no line: tax, shipping, a discount or rounding.
type Charge struct {
	Name   string
	Amount int64 // in minor units; negative for a discount
}

// cleanCharges returns nil for an empty list.
func cleanCharges(sent []Charge) ([]Charge, error) {
	if len(sent) > MaxCharges {
		return nil, Invalid("charges must hold at most %d entries", MaxCharges)
	}
	var charges []Charge
	for i, charge := range sent {
		name, err := CleanName("name", charge.Name)
		if err := cmp.Or(err, checkRange("amount", charge.Amount, -MaxMoney, MaxMoney)); err != nil {
			return nil, inEntry(fmt.Sprintf("charges[%d]", i), err)
		}
		charges = append(charges, Charge{Name: name, Amount: charge.Amount})
	}
	return charges, nil
}

func (o *Order) checkTotal() error {
	if total := o.Total(); total < 0 || total > MaxMoney {
		return Invalid("the lines and the charges come to %d: the total must be at least 0, and below 2^53", total)
	}
	return nil
}

// charges adds nothing for none, so the stored hashes of orders without any stay good.
func (d digest) charges(charges []Charge) digest {
	if len(charges) == 0 {
		return d
	}
	d = d.text("").number(-int64(len(charges))) // No line has an empty SKU, and no other list a negative length.
	for _, charge := range slices.SortedFunc(slices.Values(charges), compareCharges) {
		d = d.text(charge.Name).number(charge.Amount)
	}
	return d
}

func compareCharges(a, b Charge) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Amount, b.Amount))
}

// bill hashes what the customer is asked to pay for.
func (o *Order) bill() Fingerprint {
	return digest{}.text(o.Currency).lines(o.Lines).charges(o.Charges).sum()
}

// firstBill returns what the next version of the order is to keep as Billed. It is noted only
// once a paying order is edited or lapses, so that an order which is simply paid stores none.
func (o *Order) firstBill() Fingerprint {
	if o.Status == Paying && o.Billed == (Fingerprint{}) {
		return o.bill()
	}
	return o.Billed
}

// billChanged reports whether the order differs from the one that its customer first began to pay for.
func (o *Order) billChanged() bool { return o.Billed != Fingerprint{} && o.Billed != o.bill() }
