package console_test

import (
	"net/http"
	"testing"
)

// typing is what to put into each field, by its label. A box is ticked or cleared by tick.
type typing map[string]string

const tick = "✓"

// A form is the button that opens a dialog, what is typed there, and the button that sends it.
type form struct {
	opener string
	typing typing
	submit string
}

func (p *page) prepare(f form) {
	p.t.Helper()
	p.click(f.opener)
	await[bool](p, "open a dialog", `() => !!document.querySelector("dialog:modal")`)
	for label, text := range f.typing {
		if text == tick {
			p.click(label)
		} else {
			p.fill(label, text)
		}
	}
}

func (p *page) send(f form) {
	p.t.Helper()
	p.prepare(f)
	p.click(f.submit)
}

func (p *page) hasNoDialog() {
	p.t.Helper()
	await[bool](p, "close its dialog", `() => !document.querySelector("dialog")`)
}

// A rivalry is two people at one page. The slow one opens a form, and sends it after the quick one has sent theirs.
type rivalry struct {
	name        string
	page        string
	slow, quick form
	slowSees    string
	read        string
	holds       []string
}

// rivals are two users, each with a key and a tab of their own.
type rivals struct {
	*shop
	slow, quick *page
}

func openRivals(t *testing.T) rivals {
	t.Helper()
	s, keys := openKeyedShop(t, append(onRedis(t), allowLoopback...)...)
	colleague := s.withKey(keys.admin).post("/admin/v1/tenants/acme/keys", `{"name": "colleague"}`).field("key")
	return rivals{shop: s, slow: s.browseAs(keys.writer, "/console"), quick: s.browseAs(colleague, "/console")}
}

func (r rivals) play(c rivalry) {
	r.t.Helper()
	r.t.Log(c.name)
	r.slow.visit(c.page)
	r.slow.prepare(c.slow)
	r.quick.visit(c.page)
	r.quick.send(c.quick)
	r.quick.hasNoDialog()
	r.slow.click(c.slow.submit)
	r.slow.see(c.slowSees)
	r.get(c.read).has(c.holds...)
}

func button(name string) form { return form{name, nil, name} }

func TestTwoPeopleAtOneOrder(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	r.put("/v1/stock/MUG", `{"on_hand": 1000}`)
	var (
		amend  = func(units string) form { return form{"Amend", typing{"Quantity": units}, "Save"} }
		extend = form{"Extend hold", typing{"Minutes from now": "60"}, "Extend hold"}
		parcel = func(code string) form { return form{"Ship a parcel", typing{"MUG": "1", "Tracking": code}, "Ship"} }
		track  = func(code string) form { return form{"Set tracking", typing{"Tracking of box": code}, "Save"} }
		giveUp = form{"Take a return", typing{"MUG": "1"}, "Record return"}

		paid    = [][2]string{{"pay", `{}`}}
		boxed   = append(paid, [2]string{"shipments", `{"ref": "box", "lines": [{"sku": "MUG", "quantity": 2}]}`})
		shipped = append(paid, [2]string{"ship", `{}`})
	)
	for _, c := range []struct {
		name        string
		steps       [][2]string
		slow, quick form
		holds       string
	}{
		{"amend", nil, amend("9"), amend("6"), `"total":7500`},
		{"extend", nil, extend, button("Start payment"), `"version":2`},
		{"start payment", nil, button("Start payment"), button("Start payment"), `"version":2`},
		{"pay", nil, button("Mark as paid"), amend("6"), `"status":"created"`},
		{"cancel", nil, button("Cancel order"), button("Mark as paid"), `"status":"paid"`},
		{"ship all", paid, button("Ship all"), amend("6"), `"shipments":[]`},
		{"parcel", paid, parcel("slow"), parcel("quick"), `"tracking":"quick"`},
		{"tracking", boxed, track("slow"), track("quick"), `"tracking":"quick"`},
		{"void", boxed, button("Void"), button("Ship all"), `"status":"shipped"`},
		{"return", shipped, giveUp, giveUp, `"version":4`},
		{"complete", shipped, button("Complete"), giveUp, `"status":"shipped"`},
	} {
		order := "/orders/" + r.placeOrder(c.name, "ada", "MUG", 3)
		for _, step := range c.steps {
			r.post("/v1"+order+"/"+step[0], step[1])
		}
		r.play(rivalry{c.name, "/console" + order, c.slow, c.quick, "The order has changed", "/v1" + order, []string{c.holds}})
	}

	place := form{"New order", typing{"Customer": "bo", "Reference": "phone-1", "SKU": "MUG", "Unit price": "1"}, "Place order"}
	r.play(rivalry{"place", "/console/orders", place, place, "no new one was placed", "/v1/orders?customer_id=bo", []string{"phone-1"}})
}

func TestTwoPeopleAtOneItem(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	r.put("/v1/locations/store", `{"priority": 1}`)
	r.put("/v1/stock/MUG", `{"on_hand": 10}`)
	r.put("/v1/stock/CUP", `{"on_hand": 10}`)
	const item, read = "/console/stock/MUG", "/v1/stock/MUG"
	var (
		add = func(units string) form {
			return form{"New item", typing{"SKU": "TEE", "Units on hand": units}, "Add item"}
		}
		adjust  = form{"Adjust", typing{"Change": "5"}, "Adjust"}
		recount = form{"Recount", typing{"Units counted": "3"}, "Save count"}
		move    = form{"Transfer", typing{"Units": "20"}, "Transfer"}
		limit   = func(units string) form { return form{"Edit", typing{"Limit per customer": units}, "Save"} }
	)
	for _, c := range []rivalry{
		{"add", "/console/stock", add("9"), add("0"), "exists already", "/v1/stock/TEE", []string{`"sku":"TEE","on_hand":0`}},
		{"adjust", item, adjust, adjust, "Count adjusted", read, []string{`"on_hand":20`}},
		{"recount", item, recount, adjust, "from 20 to 25", read, []string{`"on_hand":25`}},
		{"transfer", item, move, move, "20 needed, 5 available", read, []string{`"store","on_hand":20`}},
		{"delete", item, button("Delete"), adjust, "Its count has changed", read, []string{`"on_hand":30`}},
		{"one term", item, limit("2"), limit("3"), "This has changed", read, []string{`"limit_per_customer":3`}},
		{
			"two terms", item, limit("4"), form{"Edit", typing{"Backorders": "7"}, "Save"},
			"Saved", read, []string{`"limit_per_customer":4`, `"backorder_limit":7`},
		},
	} {
		r.play(c)
	}

	r.slow.visit(item)
	r.slow.prepare(form{"Edit", typing{"Add a component": tick}, "Save"})
	r.slow.fill("SKU", "TEE")
	r.put(read, `{"components": [{"sku": "CUP", "quantity": 1}]}`)
	r.slow.click("Save")
	r.slow.see("This has changed")
	r.get(read).has(`"components":[{"sku":"CUP"`)
}

func TestALevelOrALocationThatGainedUnitsIsNotRemoved(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	r.put("/v1/locations/store", `{"priority": 1}`)
	r.put("/v1/stock/MUG", `{"on_hand": 10}`)
	const item, read = "/console/stock/MUG", "/v1/stock/MUG"
	move := form{"Transfer", typing{"Units": "2"}, "Transfer"}

	r.slow.visit("/console/locations")
	r.slow.prepare(button("Remove"))
	r.quick.visit(item)
	r.quick.send(move)
	r.quick.hasNoDialog()
	r.slow.click("Remove")
	r.slow.see("have a level at this location")
	r.get(read).has(`"store","on_hand":2`)

	r.put(read, `{"location": "store", "on_hand": 0}`)
	r.play(rivalry{"level", item, button("Remove"), move, "Its count has changed", read, []string{`"store","on_hand":2`}})
}

func TestTwoPeopleAtTheSettings(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	receiver := newReceiver(t, 200).url
	r.post("/v1/webhooks", `{"url": "`+receiver+`"}`)
	const locations, webhooks = "/console/locations", "/console/webhooks"
	var (
		add = func(priority string) form {
			return form{"New location", typing{"Name": "annex", "Priority": priority}, "Add location"}
		}
		edit     = func(label, text string) form { return form{"Edit", typing{label: text}, "Save"} }
		redirect = func(to string) form { return edit("URL", receiver+to) }
	)
	for _, c := range []rivalry{
		{"add", locations, add("5"), add("-2"), "exists already", "/v1/locations", []string{`"priority":-2`}},
		{"edit", locations, edit("Priority", "-1"), edit("Sell from here", tick), "Saved", "/v1/locations", []string{`-1,"sells":false`}},
		{"remove", locations, edit("Priority", "-3"), button("Remove"), "has been removed", "/v1/locations", []string{`[{"id":"default"`}},
		{"batch", webhooks, edit("Events to a request", "5"), redirect("/1"), "Saved", "/v1/webhooks", []string{`/1"`, `"batch":5`}},
		{"URL", webhooks, redirect("/slow"), redirect("/2"), "This has changed", "/v1/webhooks", []string{`/2"`}},
		{"rotate", webhooks, button("Rotate secret"), redirect("/3"), "This has changed", "/v1/webhooks", []string{`/3"`}},
		{"delete", webhooks, button("Delete"), redirect("/4"), "This has changed", "/v1/webhooks", []string{`/4"`}},
		{"disable", webhooks, button("Disable"), redirect("/5"), "This has changed", "/v1/webhooks", []string{`"active"`}},
		{"both disable", webhooks, button("Disable"), button("Disable"), "Someone disabled it", "/v1/webhooks", []string{`"request"`}},
		{"resume", webhooks, button("Resume"), redirect("/6"), "This has changed", "/v1/webhooks", []string{`"status":"disabled"`}},
	} {
		r.play(c)
	}
}

func TestTwoOperatorsAtOneTenant(t *testing.T) {
	t.Parallel()
	s, keys := openKeyedShop(t, onRedis(t)...)
	r := rivals{shop: s.withKey(keys.admin), slow: s.browseAs(keys.admin, "/console"), quick: s.browseAs(keys.admin, "/console")}
	const list, page, read = "/console/tenants", "/console/tenants/bakery", "/admin/v1/tenants"
	var (
		create = func(key string) form {
			return form{"New tenant", typing{"Tenant": "bakery", "Name of the key": key}, "Make the key"}
		}
		remove = form{"Delete tenant", typing{"Type its name to confirm": "bakery"}, "Delete tenant"}
	)
	r.slow.visit(list)
	r.slow.prepare(create("slow"))
	r.quick.send(create("quick"))
	r.quick.takeSecret()
	r.slow.click("Make the key")
	r.slow.objects("Tenant", "taken")
	r.play(rivalry{"revoke", page, button("Revoke"), button("Revoke"), "no key with this ID", read + "/bakery/keys", []string{`"items":[]`}})

	r.slow.visit(page)
	r.slow.prepare(form{"New key", nil, ""})
	r.quick.send(remove)
	r.quick.lists("acme")
	r.slow.click("Make the key")
	r.slow.see("There is no such tenant")
	r.send(http.MethodGet, read+"/bakery", "").is(http.StatusNotFound)
}

func TestTwoPeopleAddAWebhookEraseACustomerAndImport(t *testing.T) {
	t.Parallel()
	r := openRivals(t)
	r.put("/v1/stock/MUG", `{"on_hand": 10}`)

	first, second := newReceiver(t, http.StatusOK), newReceiver(t, http.StatusOK)
	r.slow.visit("/console/webhooks")
	r.slow.prepare(form{"Add webhook", typing{"URL": first.url}, "Add"})
	r.quick.visit("/console/webhooks")
	r.quick.send(form{"Add webhook", typing{"URL": second.url}, "Add"})
	r.quick.see("It cannot be shown again")
	quickSecret := r.quick.takeSecret()
	r.slow.click("Add")
	r.slow.see("It cannot be shown again")
	if r.slow.takeSecret() == quickSecret {
		t.Error("two webhooks have one secret")
	}
	r.slow.see(first.url, second.url)

	id := r.placeOrder("cart-1", "ada-1815", "MUG", 1)
	r.post("/v1/orders/"+id+"/cancel", `{}`)
	erase := form{"Erase customer", typing{"Type their ID to confirm": "ada-1815"}, "Erase customer"}
	r.play(rivalry{"erase", "/console/orders/" + id, erase, erase, "Customer erased", "/v1/stock/MUG", []string{`"reserved":0`}})
	r.slow.miss("ada-1815")

	// The slow one's count was taken before the quick one's parcel left, and must not bring that back.
	id = r.placeOrder("cart-2", "bob", "MUG", 2)
	r.post("/v1/orders/"+id+"/pay", `{}`)
	r.slow.visit("/console/files")
	r.slow.drop("stock.csv", "sku,on_hand,exported_on_hand\nMUG,12,10\n")
	r.slow.tallies("0 new, 1 changed, 0 unchanged, 0 skipped")
	r.quick.visit("/console/orders/" + id)
	r.quick.send(button("Ship all"))
	r.quick.hasNoDialog()
	r.slow.importFile("stock.csv")
	r.slow.see("1 in conflict")
	r.get("/v1/stock/MUG").has(`"on_hand":8,`)
}
