import { translator } from "../../../core/i18n.js";
import en from "./en.js";
import ru from "./ru.js";
import zh from "./zh.js";

export const t = translator({ en, zh, ru });
