package console_test

import "testing"

// Like that of every page, this test fails if the page asks another host for anything.
func TestTheAPIReferenceWorksOffline(t *testing.T) {
	t.Parallel()
	s, _ := openKeyedShop(t)
	p := s.browse("/docs/")
	await[bool](p, "offer the route that places an order", `() => {
		const links = document.querySelector("rapi-doc").shadowRoot.querySelectorAll(".nav-bar-path")
		const link = [...links].find(e => e.textContent.includes("Place an order"))
		link.click()
		return true
	}`)
	await[bool](p, "describe its fields", `() => {
		const inner = root => [...root.querySelectorAll("*")].flatMap(e => e.shadowRoot ?? [])
		const shows = root => root.textContent.includes("hold_seconds") || inner(root).some(shows)
		return shows(document.body)
	}`)
	p.look("docs")
}
