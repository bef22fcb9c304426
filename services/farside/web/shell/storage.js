// What this browser remembers. Where it refuses to store anything, the memory lasts until the tab closes.

const memory = new Map();

export function kept(name) {
  try {
    return JSON.parse(localStorage.getItem(`farside.${name}`)) ?? memory.get(name) ?? null;
  } catch {
    return memory.get(name) ?? null;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(`farside.${name}`, JSON.stringify(value));
  } catch {
    memory.set(name, value);
  }
}
