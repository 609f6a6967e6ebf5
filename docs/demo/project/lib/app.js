export function createApp() {
  return ({ user }) => ({ status: 200, body: `Hello, ${user}` });
}
