// Runs before any other module of an embed, so that none of them can find the visitor or leave the page.

// storage.js then keeps what it is given in memory.
for (const shelf of ["localStorage", "sessionStorage"]) Object.defineProperty(window, shelf, { value: null });

// A frame's history is its parent's too, and another path would be another page.
const replace = history.replaceState.bind(history);
history.pushState = () => {};
history.replaceState = (state, _, address = location.href) => {
  if (new URL(address, location.href).pathname === location.pathname) replace(state, "", address);
};
