import { setTimeout as delay } from 'node:timers/promises';

/** Tries until `attempt` stops throwing. The time only bounds a failure; nothing is measured. */
export async function eventually(attempt, patience = 20_000) {
  for (const end = Date.now() + patience; ; await delay(25)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
