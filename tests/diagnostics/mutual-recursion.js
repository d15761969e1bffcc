const ping = () => pong();
const pong = () => ping();
ping();
