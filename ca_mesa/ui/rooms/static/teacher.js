// The teacher's page: the list of games, or one room's board.
import { board } from "./board.js";
import { home } from "./home.js";

const code = location.pathname.slice(new URL(document.baseURI).pathname.length).split("/")[1];
if (code) board(code.toUpperCase());
else home();
