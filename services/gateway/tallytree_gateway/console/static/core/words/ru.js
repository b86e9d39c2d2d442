export default {
  cancel: "Отмена",
  close: "Закрыть",
  failed: "Что-то пошло не так",
  httpStatus: "Сервер ответил кодом {status}. Повторите чуть позже.",
  loading: "Загрузка…",
  offline: "Нет связи с сервером. Проверьте, что Tallytree запущен, и повторите.",
  retry: "Повторить",
};
